// The shapes of what the server sends, which mirror `desk.rs` and its neighbours. Only the checker reads this.

/** @typedef {{ id: string, key: string, manual: ManualResult[], triage: Triage | null, finding: Scenario | null }} CaseItem */
/** @typedef {{ id: string, rule: Rule, requirement: Requirement, successors: string[] }} RuleItem */
/** @typedef {{ id: string, file: string, spec: string, line: number, scenario: string, sentence: string, lines: [sign: string, step: string][], is_edit: boolean }} PlanItem */
/** @typedef {{ id: string, message: string, wording: string, keys: string[], approved: string | null, rejected_by: string[] }} WordingItem */
/** @typedef {{ revision: number, cases: CaseItem[], rules: RuleItem[], plans: PlanItem[], wordings: WordingItem[], problems: string[] }} Queue */

/** @typedef {{ file: string, name: string, sentences: number, sentence: [at: number, line: number] | null }} Running */
/** @typedef {{ key: string, title: string, verdict: Verdict, not_run: boolean, judged: boolean, reason: string | null }} Finished */
/** @typedef {{ is_running: boolean, scenarios: number, running: Running[], finished: Finished[], gate: Verdict | null }} Live */
/** @typedef {{ revision: number, live: Live | null, is_stopping: boolean | null, trouble: string | null }} ServerStatus */

/** @typedef {{ status: ServerStatus, queue: Queue, address: string | null, follows: boolean }} Served */
/** @typedef {{ error?: string | null, file?: string | null, queue?: Queue, status?: ServerStatus }} Reply */
