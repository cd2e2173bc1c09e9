// The run, and what follows from it: each scenario's result and marks, the run's standing, and what qualifies that.

/** @typedef {Verdict | 'judged'} Result A judged pass is counted apart from the other passes. */
/** @typedef {Scenario & { ref: string, result: Result, judged: boolean, waived: boolean }} Entry `ref` names it in links. */

/** @type {Embedded} */
const embedded = JSON.parse(byId('run').textContent ?? '');
const { run } = embedded;
const { about } = run;

/** @param {Scenario} scenario */
const stepsOf = scenario => scenario.sentences.flatMap(sentence => sentence.steps);

/** @type {Map<string, Entry>} */
const entriesByRef = new Map();
const entries = run.scenarios.map((scenario, at) => {
  const key = scenario.key || `${scenario.file}:${scenario.line}`;
  const judged = scenario.sentences.some(sentence => sentence.steps.some(step => step.judged));
  /** @type {Entry} */
  const entry = {
    ...scenario,
    ref: entriesByRef.has(key) ? `${key}~${at}` : key,
    result: scenario.verdict === 'pass' && judged ? 'judged' : scenario.verdict,
    judged,
    waived: scenario.waiver?.standing === 'applies',
  };
  entriesByRef.set(entry.ref, entry);
  return entry;
});

/** An audit that only read the plans. */
const isBrowserless = entries.length > 0 && !about.browser && !about.problems && entries.every(entry => entry.not_run && entry.audit);

/** The injected faults that count, of a scenario or of one of its sentences. @param {Scenario} scenario @param {number} [at] */
const injectionsOf = ({ audit }, at) => (audit && audit.skipped === undefined ? audit.faults.filter(fault => at === undefined || fault.sentence === at) : []);

/** @param {Scenario} scenario @param {number} [at] */
const weaknessesOf = ({ audit }, at) => audit?.weaknesses.filter(weakness => at === undefined || weakness.sentence === at) ?? [];

/** @param {Injection} fault */
const isSurvivor = fault => fault.fate === 'survived';

/** Whether the app can be held to a rule. @param {Basis} rule */
const isBinding = ({ status, stale }) => !stale && (status === 'stated' || status === 'approved');

/** Whether a verdict rests on a rule that does not bind. @param {Scenario} scenario */
const isProposed = ({ rules = [], cause }) => !rules.every(isBinding) && cause?.authority !== 'implicit' && cause?.authority !== 'relation';

/** The gravest of the manual results that apply. @param {Scenario} scenario */
const byHand = ({ manual = [] }) => /** @type {const} */ (['fail', 'blocked', 'pass']).find(said => manual.some(one => one.standing === 'applies' && one.result === said));

/** @type {Result[]} */
const RESULTS = ['fail', 'inconclusive', 'pass', 'judged'];

/** What a scenario can be filtered by, besides its result. @satisfies {Record<string, { name: string, has: (entry: Entry) => unknown }>} */
const MARKS = {
  new: { name: 'New', has: entry => entry.verdict !== 'pass' && !entry.waived },
  waived: { name: 'Waived', has: entry => entry.waived },
  flaky: { name: 'Flaky', has: entry => entry.flaky },
  judged: { name: 'Judged', has: entry => entry.judged },
  unreviewed: { name: 'Unreviewed', has: entry => entry.sentences.some(sentence => sentence.unreviewed) },
  incident: { name: 'Incidents', has: entry => entry.sentences.some(sentence => sentence.steps.some(step => step.incidents)) },
  'not-run': { name: 'Not run', has: entry => entry.not_run },
  stale: { name: 'Stale waiver', has: entry => entry.waiver && !entry.waived },
  proposed: { name: 'Proposed or stale rule', has: entry => isProposed(entry) },
  survivor: { name: 'Faults survived', has: entry => injectionsOf(entry).some(isSurvivor) },
  weak: { name: 'Weak plan', has: entry => weaknessesOf(entry).length },
  'by-hand': { name: 'Tested by hand', has: entry => entry.manual },
};

/** @param {keyof typeof MARKS} mark @param {Entry[]} [among] */
const marked = (mark, among = entries) => among.filter(MARKS[mark].has);

/** @param {Result} result @param {Entry[]} [among] */
const withResult = (result, among = entries) => among.filter(entry => entry.result === result);

/** @param {Entry} entry */
const isManual = entry => entry.waived && entry.waiver?.kind === 'manual';

/** A manual case that nobody has carried out. @param {Entry} entry */
const awaitsPerson = entry => isManual(entry) && (byHand(entry) ?? 'blocked') === 'blocked';

/** @param {Entry} entry */
const signOf = entry => (entry.not_run ? 'not_run' : entry.result);

/** @param {Sentence} sentence */
const signOfSentence = sentence => (sentence.status === 'pass' && sentence.steps.some(step => step.judged) ? 'judged' : sentence.status);

/** @param {keyof typeof STATUS_NAMES} sign */
const statusIcon = sign => icon(sign, STATUS_NAMES[sign]);

/** @param {keyof typeof STATUS_NAMES} sign */
const statusLabel = sign => h('span', `status ${sign}`, icon(sign), STATUS_NAMES[sign]);

/** What tells the rows of an outline apart. @param {Partial<Scenario>} scenario */
const exampleOf = ({ example = [] }) => example.map(([name, value]) => `${name}: ${value}`).join(', ');

/** A scenario's id, name and example. @param {Partial<Scenario>} scenario */
function titleOf(scenario) {
  const { id, name, example } = scenario;
  return [id && h('bdi', 'case-id', id), id && ' ', h('bdi', '', name), example && ' ', example && h('bdi', 'example', `(${exampleOf(scenario)})`)];
}

/** @param {Entry} entry */
function badgesOf(entry) {
  return [
    entry.waived && badge('waived', isManual(entry) ? 'manual' : 'waived'),
    entry.waiver?.standing === 'expired' && badge('warning', 'waiver expired'),
    entry.flaky && badge('warning', 'flaky'),
    entry.judged && badge('judged', 'judged'),
    MARKS.unreviewed.has(entry) && badge('warning', 'unreviewed'),
    entry.rules?.some(rule => rule.stale) ? badge('warning', 'stale') : isProposed(entry) && badge('warning', 'proposed'),
    MARKS.survivor.has(entry) && badge('fail', `${number(injectionsOf(entry).filter(isSurvivor).length)} survived`),
    MARKS.weak.has(entry) && badge('warning', 'weak'),
    ...testimonyBadges(entry),
  ];
}

/** The place of the sentence at fault, or -1. Sentences can share a line, and even their text. @param {Scenario} scenario */
function faultOf({ cause, sentences }) {
  const places = sentences.flatMap((one, at) => (cause?.sentence && one.text === cause.sentence ? [at] : []));
  const stopped = places.find(at => sentences[at].status === 'fail' || sentences[at].status === 'inconclusive');
  return stopped ?? places.findLast(at => sentences[at].line <= (cause?.line ?? 0)) ?? -1;
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups];
}

/** The files with their scenarios. Those with news come first. */
const files = (() => {
  const gravity = (/** @type {Entry[]} */ group) => {
    const news = marked('new', group);
    return withResult('fail', news).length ? 2 : Math.min(news.length, 1);
  };
  const ranked = grouped(entries, entry => entry.file).map(([file, group]) => ({ file, group, gravity: gravity(group) }));
  return ranked.sort((a, b) => b.gravity - a.gravity);
})();

/** Why the run says less than its scenarios seem to. */
const gaps = (() => {
  const { problems = [], shard, selected } = about;
  const absent = shard ? 0 : selected - entries.length;
  const part = `${number(entries.length)} of the ${counted(selected, 'selected scenario')}`;
  return [
    ...problems.map(capital),
    ...(shard && shard.total > 1 ? [`This is only shard ${shard.current} of ${shard.total}, with ${part}`] : []),
    ...(absent > 0 ? [counted(absent, 'selected scenario has no result', 'selected scenarios have no result')] : []),
  ];
})();

/** What the counts do not say, and whoever relies on the run should know. @type {{ sign: string, text: string, mark?: string }[]} */
const reservations = (() => {
  const passes = entries.filter(entry => entry.verdict === 'pass');
  const manual = entries.filter(isManual).length;
  const said = (/** @type {ManualResult['result']} */ result) => entries.filter(entry => byHand(entry) === result).length;
  const filters = about.filters ? ` by ${about.filters.join(' ')}` : ' by filters';
  /** @type {[count: number, sign: string, one: string, many: string, mark?: string][]} */
  const kinds = [
    [about.unselected?.length ?? 0, 'not_run', `scenario was left out${filters}`, `scenarios were left out${filters}`],
    [marked('waived').length - manual, 'waived', 'scenario is known not to pass, and is waived', 'scenarios are known not to pass, and are waived', 'waived'],
    [entries.filter(awaitsPerson).length, 'waived', 'manual scenario is left to a person', 'manual scenarios are left to a person', 'waived'],
    [said('fail'), 'warning', 'scenario failed by hand, on a person’s word', 'scenarios failed by hand, on people’s word', 'by-hand'],
    [said('blocked'), 'person', 'scenario could not be tested by hand', 'scenarios could not be tested by hand', 'by-hand'],
    [said('pass'), 'person', 'scenario passed by hand, on a person’s word', 'scenarios passed by hand, on people’s word', 'by-hand'],
    [withResult('judged').length, 'judged', 'pass rests on a model’s opinion', 'passes rest on a model’s opinion', 'judged'],
    [marked('flaky').length, 'flaky', 'scenario passed only on a retry', 'scenarios passed only on a retry', 'flaky'],
    [marked('unreviewed').length, 'warning', 'scenario has unreviewed steps by a model', 'scenarios have unreviewed steps by a model', 'unreviewed'],
    [marked('proposed').length, 'warning', 'verdict rests on a proposed or stale rule', 'verdicts rest on proposed or stale rules', 'proposed'],
    [embedded.uncovered.length, 'not_run', 'part of the requirements is not covered', 'parts of the requirements are not covered'],
    [marked('incident', passes).length, 'warning', 'scenario passed despite an error in the app', 'scenarios passed despite errors in the app', 'incident'],
    [marked('survivor').length, 'warning', 'scenario passed despite an injected fault', 'scenarios passed despite injected faults', 'survivor'],
    [marked('weak').length, 'warning', 'scenario has a weak plan', 'scenarios have weak plans', 'weak'],
  ];
  return [
    ...gaps.map(text => ({ sign: 'warning', text })),
    ...kinds.filter(([count]) => count).map(([count, sign, one, many, mark]) => ({ sign, text: counted(count, one, many), mark })),
  ];
})();

/** The answer to "is this release good?". Only a run in which every scenario passed has the tone of a pass. */
const standing = (() => {
  const [news, waived] = [marked('new'), marked('waived').length];
  const [failed, undecided] = [withResult('fail', news).length, withResult('inconclusive', news).length];
  const judged = withResult('judged').length;
  if (isBrowserless) {
    const weak = marked('weak').length;
    const headline = weak ? `${number(weak)} of ${counted(entries.length, 'scenario')} ${weak === 1 ? 'has a weak plan' : 'have weak plans'}` : `No weakness was found in ${counted(entries.length, 'scenario')}`;
    return { tone: weak ? 'warning' : 'not_run', label: 'Plans read, nothing run', headline };
  }
  if (run.gate === 'fail') {
    const failures = waived ? counted(failed, 'failure is new', 'failures are new') : `${number(failed)} of ${counted(entries.length, 'scenario')} failed`;
    const more = undecided ? `, and ${waived ? counted(undecided, 'scenario') : number(undecided)} ${undecided === 1 ? 'is' : 'are'} inconclusive` : '';
    return { tone: 'fail', label: 'Fail', headline: failed ? failures + more : counted(marked('flaky').length, 'flaky scenario fails the run', 'flaky scenarios fail the run') };
  }
  if (run.gate === 'inconclusive' || !entries.length) {
    const otherwise = failed ? `${counted(failed, 'scenario')} failed on a proposed or stale rule` : entries.length ? 'The run is not complete' : 'No scenario was run';
    return { tone: 'inconclusive', label: 'Inconclusive', headline: undecided ? `${number(undecided)} of ${counted(entries.length, 'scenario')} could not be decided` : otherwise };
  }
  const denied = entries.filter(entry => byHand(entry) === 'fail').length;
  if (denied) return { tone: 'warning', label: 'Failed by hand', headline: `The gate passes, but a person has failed ${counted(denied, 'scenario')}` };
  if (waived) return { tone: 'waived', label: 'Passes only with waivers', headline: `Nothing new, but ${counted(waived, 'scenario')} did not pass` };
  const all = entries.length === 1 ? 'The one scenario passed' : `All ${number(entries.length)} scenarios passed`;
  const headline = judged ? `${counted(entries.length - judged, 'scenario')} passed, and ${number(judged)} in a model’s opinion` : all;
  return { tone: 'pass', label: reservations.length ? 'Pass, with reservations' : 'Pass', headline };
})();

/** What was tested, where and when. @returns {[string, Content][]} */
function runFacts() {
  return [
    ['Build', about.build],
    ['Commit', about.commit && h('code', '', about.commit)],
    ['Environment', about.environment],
    ['App', !isBrowserless && webLink(about.url)],
    ['Browser', dotted(about.browser, about.emulation)],
    ['Started', dateAndTime(about.started_ms)],
    ['Took', dotted(duration(run.duration_ms), about.workers > 1 && counted(about.workers, 'worker'))],
    ['Tested with', dotted(`sayso ${about.sayso}`, `seed ${embedded.seed}`)],
    ['Filters', about.filters && h('code', '', about.filters.join(' '))],
    ['Model', run.model?.calls && dotted(counted(run.model.calls, 'call'), counted(run.model.input_tokens + run.model.output_tokens, 'token'))],
  ];
}
