// What an audit found: its score on the overview, and at each sentence the faults that were tried and what is weak.

/** @type {Record<Fate, { name: string, tone: Verdict }>} The gravest comes first. */
const FATES = {
  survived: { name: 'Survived', tone: 'fail' },
  undecided: { name: 'Undecided', tone: 'inconclusive' },
  caught: { name: 'Caught', tone: 'pass' },
};
const FATE_ORDER = /** @type {Fate[]} */ (Object.keys(FATES));

/** @param {string} kind such as `row_dropped` */
const kindName = kind => capital(kind.replaceAll('_', ' ') + ' ').trim();

/** Rounded down, so that only a full score reads as one. @param {Counts} counts */
const percentage = ({ caught, injected }) => `${Math.floor((caught * 1000) / injected) / 10}%`;

/** The shares of the fates, for the eye only. @param {Counts} counts */
const fateBar = counts => shareBar(FATE_ORDER.map(fate => [FATES[fate].tone, counts[fate]]));

/** @param {Totals} totals */
function auditParts(totals) {
  const [survivors, weak] = [marked('survivor'), marked('weak')];
  const skipped = entries.filter(entry => entry.audit?.skipped && !isBrowserless);
  return [
    !isBrowserless && overviewPart('Audit', 'how many injected faults made their scenario fail', scoreCard(totals)),
    survivors.length && overviewPart('Faults that survived', counted(survivors.length, 'scenario'), shortList('causes', survivors, 6, survivorCard)),
    weak.length && overviewPart('Weak plans', `${counted(totals.weaknesses, 'weakness', 'weaknesses')} in ${counted(weak.length, 'scenario')}`, shortList('causes', weak, 8, weakCard)),
    skipped.length && overviewPart('Not audited', 'they have no part in the score', shortList('card rows', skipped, 5, entry => entryLine(entry, capital(entry.audit?.skipped ?? '')))),
  ];
}

/** @param {Totals} totals */
function scoreCard(totals) {
  const { injected, caught, undecided, survived, untried, misfired } = totals;
  const kinds = Object.entries(totals.kinds).map(([kind, counts]) =>
    h('li', '', h('span', 'name', kindName(kind)), ' ', h('span', 'muted', `${number(counts.caught)} of ${number(counts.injected)}`), fateBar(counts)),
  );
  return h('div', 'card score',
    h('div', '',
      h('p', 'figure', injected ? percentage(totals) : 'No score'),
      h('p', '', injected ? `${number(caught)} of ${counted(injected, 'fault')} caught` : 'No fault was injected'),
      h('p', 'muted', dotted(survived && `${number(survived)} survived`, undecided && `${number(undecided)} undecided`)),
      h('p', 'muted', dotted(untried && `${number(untried)} untried for lack of time`, misfired && `${number(misfired)} more did not fire`)),
    ),
    kinds.length && h('ul', { class: 'kinds', 'aria-label': 'Caught, by kind of fault' }, kinds),
  );
}

/** A scenario with its findings of one sort. @param {Entry} entry @param {string} sign @param {Content[]} lines @param {Picture[]} [album] */
function findingCard(entry, sign, lines, album = []) {
  return h('article', 'card cause',
    h('div', 'cause-head',
      icon(sign),
      h('div', 'cause-text', h('h3', '', titleOf(entry)), h('p', 'muted', h('bdi', '', `${entry.file}:${entry.line}`))),
      album.length && thumbnail(album[0], album),
    ),
    shortList('rows', lines, 3, line => line),
  );
}

/** @param {Entry} entry @param {{ sentence: number, line: number }} finding @param {Content} content */
function findingLine(entry, { sentence, line }, content) {
  return link(placeOf(entry, sentence), 'line', h('span', 'name', content), ' ', h('bdi', 'muted', lineOf({ line, cell: entry.sentences[sentence]?.cell })), icon('next'));
}

/** @param {Entry} entry */
function survivorCard(entry) {
  const survivors = injectionsOf(entry).filter(isSurvivor);
  const album = survivors.map(pictureOfSurvivor).filter(picture => picture !== undefined);
  return findingCard(entry, 'fail', survivors.map(fault => findingLine(entry, fault, prose(fault.description))), album);
}

/** @param {Entry} entry */
const weakCard = entry => findingCard(entry, 'warning', weaknessesOf(entry).map(weakness => findingLine(entry, weakness, prose(weakness.message))));

/** @param {Injection} fault @returns {Picture | undefined} */
const pictureOfSurvivor = ({ screenshot, description }) => (screenshot ? { image: screenshot, caption: `The page that passed: ${description}` } : undefined);

/** What the audit made of a whole scenario. @param {Entry} entry */
function auditNotice(entry) {
  if (!entry.audit || isBrowserless) return undefined;
  const { skipped, untried } = entry.audit;
  const faults = injectionsOf(entry);
  const caught = faults.filter(fault => fault.fate === 'caught').length;
  const text = skipped ? `Not audited: ${skipped}` : faults.length ? `Caught ${number(caught)} of ${counted(faults.length, 'injected fault')}` : 'No fault was injected';
  const isFull = caught > 0 && caught === faults.length;
  return h('p', `notice ${isFull ? '' : 'warning'}`, icon(isFull ? 'pass' : 'warning'), h('bdi', '', dotted(text, untried && `${number(untried)} untried for lack of time`)));
}

/** @param {Entry} entry @param {number} at the sentence's place */
function auditBadges(entry, at) {
  const fates = FATE_ORDER.map(fate => {
    const count = injectionsOf(entry, at).filter(fault => fault.fate === fate).length;
    return count && badge(FATES[fate].tone, `${number(count)} ${fate}`);
  });
  return [...fates, weaknessesOf(entry, at).length && badge('warning', 'weak')];
}

/** The place of the sentence with the gravest finding, or -1. @param {Entry} entry */
const weakestOf = entry => [injectionsOf(entry).find(isSurvivor), ...weaknessesOf(entry)].find(one => one && entry.sentences[one.sentence])?.sentence ?? -1;

/** @param {Entry} entry @param {number} at the sentence's place */
function auditOf(entry, at) {
  const faults = FATE_ORDER.flatMap(fate => injectionsOf(entry, at).filter(fault => fault.fate === fate));
  return [
    ...weaknessesOf(entry, at).map(weakness => weaknessBox(weakness, entry.sentences[at])),
    faults.length && h('ul', { class: 'injections', 'aria-label': 'Injected faults' }, faults.map(injectionItem)),
  ];
}

/** @param {Weakness} weakness @param {Sentence} sentence */
function weaknessBox({ message, words, step, help }, sentence) {
  return h('div', 'cause-box warning',
    h('p', 'message', icon('warning'), prose(message)),
    terms('pairs', [
      ['Words', underlined({ sentence: sentence.text, words }, 'inconclusive')],
      ['Step', step && stepCode(step)],
      ['Help', help && prose(help)],
    ]),
  );
}

/** @param {Injection} fault */
function injectionItem(fault) {
  const { name, tone } = FATES[fault.fate];
  const { suggestion, stopped_at, message } = fault;
  return h('li', `step ${tone}`,
    icon(tone),
    h('div', 'step-body',
      h('div', '',
        h('p', '', h('strong', 'fate', `${name}:`), ' ', prose(fault.description)),
        h('p', 'origin', h('bdi', '', dotted(kindName(fault.kind), stopped_at && `stopped at line ${stopped_at}`, message))),
      ),
      suggestion && h('div', 'suggestion', h('p', 'origin', `To catch it, add after line ${suggestion.after_line}:`), h('p', '', h('bdi', '', suggestion.sentence))),
      gallery([pictureOfSurvivor(fault)]),
    ),
  );
}
