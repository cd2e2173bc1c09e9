// What people have said: manual results, and votes on failures. It is never drawn with a verdict's sign.

const SAID_NAMES = { pass: 'Passed', fail: 'Failed', blocked: 'Blocked' };
const OPINION_NAMES = { defect: 'Defect', no_defect: 'No defect' };
const BEARING_NAMES = {
  applies: 'A person’s word, not a check',
  stale: 'Stale: the scenario’s words have changed since',
  other_build: 'Does not count: it is for another build or environment',
  overruled: 'Does not count: a check has failed',
};

/** @param {Scenario} scenario */
function testimonyBadges(scenario) {
  const [said, majority] = [byHand(scenario), scenario.triage?.majority];
  return [
    said && badge(said === 'fail' ? 'fail' : 'waived', `${SAID_NAMES[said].toLowerCase()} by hand`),
    majority && badge('waived', `voted: ${OPINION_NAMES[majority].toLowerCase()}`),
  ];
}

/** @param {string} tone @param {string} said @param {{ by: string, at_ms: number, note?: string }} who @param {string | false} [standing] */
function testimonyNotice(tone, said, { by, at_ms, note }, standing) {
  return h('div', `notice testimony ${tone}`,
    icon('person'),
    h('div', '',
      h('p', '', h('strong', '', said), ', said ', h('bdi', '', by), ' ', h('span', 'muted', dotted(`on ${dateAndTime(at_ms)}`, standing))),
      note && h('p', 'remark', h('bdi', '', note)),
    ),
  );
}

/** @param {Scenario} scenario */
function manualNotices({ manual = [] }) {
  const toneOf = (/** @type {ManualResult} */ one) => (one.standing !== 'applies' ? 'warning' : one.result === 'fail' ? 'fail' : 'waived');
  return manual.map(one => testimonyNotice(toneOf(one), `${SAID_NAMES[one.result]} by hand`, one, BEARING_NAMES[one.standing]));
}

/** @param {Triage} triage */
function triageText({ majority, votes }) {
  const [ayes, noes] = ['defect', 'no_defect'].map(opinion => votes.filter(one => !one.stale && one.vote === opinion).length);
  if (majority === 'defect') return `A defect, by ${counted(ayes, 'vote')} to ${noes}`;
  if (majority === 'no_defect') return `No defect, by ${counted(noes, 'vote')} to ${ayes}. The verdict stands`;
  return ayes ? `Undecided, with ${counted(ayes, 'vote')} each` : 'Undecided: the votes were on another failure';
}

/** @param {Scenario} scenario */
function triageNotices({ triage }) {
  if (!triage) return [];
  const votes = triage.votes.map(one => testimonyNotice(one.stale ? 'warning' : '', OPINION_NAMES[one.vote], one, one.stale && 'Does not count: it was on another failure'));
  return [h('p', 'majority', `Triage: ${triageText(triage)}`), ...votes];
}

/** @param {Scenario} scenario */
function testimonyOf(scenario) {
  const notices = [...manualNotices(scenario), ...triageNotices(scenario)];
  return notices.length > 0 && h('div', 'testimonies', notices);
}

function testedByHand() {
  const tested = marked('by-hand').sort((a, b) => Number(byHand(b) === 'fail') - Number(byHand(a) === 'fail'));
  const line = (/** @type {Entry} */ entry) => {
    const results = entry.manual?.filter(one => one.standing === 'applies').map(one => `${SAID_NAMES[one.result]}, said ${one.by}`);
    return entryLine(entry, results?.join('; ') || 'No result counts any longer');
  };
  return tested.length && overviewPart('Tested by hand', 'people’s word, not checks', shortList('card rows', tested, 8, line));
}
