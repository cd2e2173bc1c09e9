// The shapes of the data, which mirror `run.rs`, `outcome.rs`, `evidence.rs`, `trace.rs`, `testimony.rs` and `audit.rs` of sayso-core. Only the checker reads this.

/** @typedef {'pass' | 'fail' | 'inconclusive'} Verdict */
/** @typedef {Verdict | 'note' | 'not_run'} Status */
/** @typedef {'grammar' | 'glossary' | 'person' | 'model' | 'exploration'} Author */
/** @typedef {{ start: number, end: number }} Span */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {{ image: string, at_ms: number, url: string, width: number, height: number, targets?: Box[] }} Frame */
/** @typedef {{ method: string, url: string, status?: number, error?: string, duration_ms?: number }} PageRequest */
/** @typedef {{ kind: 'known' | 'manual', reason: string, expires: string, standing: 'applies' | 'expired' | 'differs' | 'fixed' }} Waiver */

/**
 * @typedef {{ kind: 'exception', message: string }
 *   | { kind: 'server_error', method: string, url: string, status: number }
 *   | { kind: 'no_answer', method: string, url: string, error: string }} Incident
 */

/**
 * @typedef {{
 *   step: string, words: Span, author: Author, status: Status, judged?: boolean, expected?: string, observed?: string,
 *   expansion?: string[], remarks?: string[], incidents?: Incident[], at_ms?: number, duration_ms?: number,
 *   before?: number, after?: number, requests?: PageRequest[], console?: { message: string }[],
 * }} Step
 */

/**
 * @typedef {{
 *   line: number, cell?: string, lead?: string, text: string, table?: string[][], block?: string, status: Status,
 *   unreviewed?: boolean, steps: Step[],
 * }} Sentence
 */

/**
 * @typedef {{
 *   line: number, cell?: string, message: string, sentence: string, words: Span, authority: 'spec' | 'proposed' | 'implicit' | 'relation' | 'judged',
 *   step?: string, author?: Author, expected?: string, observed?: string, help?: string, screenshot?: string, outline?: string,
 * }} Cause
 */

/** @typedef {{ id: string, text: string, status: 'stated' | 'proposed' | 'approved' | 'rejected', stale?: boolean }} Basis */
/** @typedef {Basis & { class: string, quote: string, scenarios: { file: string, line: number, name: string, id?: string }[] }} Rule */
/** @typedef {{ file: string, line?: number, text: string, rules: Rule[] }} Requirement */

/** @typedef {{ result: 'pass' | 'fail' | 'blocked', by: string, at_ms: number, note?: string, standing: 'applies' | 'stale' | 'other_build' | 'overruled' }} ManualResult */
/** @typedef {'defect' | 'no_defect'} Opinion */
/** @typedef {{ majority?: Opinion, votes: { vote: Opinion, by: string, at_ms: number, note?: string, stale?: boolean }[] }} Triage */

/** @typedef {'caught' | 'undecided' | 'survived'} Fate */
/** @typedef {{ kind: string, sentence: number, line: number, words: Span, step?: string, message: string, help: string }} Weakness */
/** @typedef {{ faults: Injection[], misfired: number, untried: number, skipped?: string, weaknesses: Weakness[] }} Audit */
/** @typedef {Record<Fate | 'injected', number>} Counts */
/** @typedef {Counts & { misfired: number, untried: number, skipped: number, weaknesses: number, kinds: Record<string, Counts> }} Totals */

/**
 * @typedef {{
 *   kind: string, description: string, sentence: number, line: number, fate: Fate, stopped_at?: number, message?: string,
 *   screenshot?: string, suggestion?: { sentence: string, after_line: number },
 * }} Injection
 */

/**
 * @typedef {{
 *   file: string, name: string, id?: string, line: number, key: string, tags?: string[], verdict: Verdict, cause?: Cause,
 *   sentences: Sentence[], duration_ms: number, not_run?: boolean, flaky?: boolean, waiver?: Waiver, command?: string,
 *   attempts?: { verdict: Verdict, cause: Cause, duration_ms: number }[], recording?: Frame[],
 *   feature?: string, example?: [name: string, value: string][], audit?: Audit, rules?: Basis[],
 *   manual?: ManualResult[], triage?: Triage,
 * }} Scenario
 */

/**
 * @typedef {{
 *   sayso: string, started_ms: number, url: string, environment?: string, build?: string, commit?: string, browser?: string,
 *   emulation?: string, workers: number, selected: number, shard?: { current: number, total: number }, filters?: string[],
 *   unselected?: { file: string, line: number, name: string, id?: string }[], fail_on_flaky?: boolean, problems?: string[],
 *   requirements?: Requirement[],
 * }} About
 */

/**
 * @typedef {{
 *   verdict: Verdict, gate: Verdict, duration_ms: number, about: About, scenarios: Scenario[],
 *   model?: { calls: number, input_tokens: number, output_tokens: number },
 * }} Run
 */

/**
 * What the page is given. Each of the `causes` lists the scenarios that share it, by their places in the run.
 * @typedef {{ run: Run, seed: string, causes: [title: string, members: number[]][], audit: Totals | null, uncovered: string[], served?: unknown }} Embedded
 */
