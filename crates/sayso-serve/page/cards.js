// One card for each thing that can be decided on: what it is, what has been said, and the choices.

/** @param {string} name stays the same when the queue is read again @param {Content} title @param {Content[]} content */
function reviewCard(name, title, ...content) {
  const element = h('article', { class: 'card review-card', tabindex: -1 }, h('h3', '', title), ...content);
  element.dataset.card = name;
  return element;
}

/** @param {Content[]} content */
const choices = (...content) => h('div', 'decision-row', ...content);

/** @param {CaseItem} item @returns {Scenario} */
const scenarioOf = item => item.finding ?? /** @type {Entry} */ (entriesByRef.get(item.key));

/** Links to the evidence of some scenarios of the run. @param {(entry: Entry) => unknown} fits */
function evidenceLinks(fits) {
  const line = (/** @type {Entry} */ entry) => [statusIcon(signOf(entry)), ' ', link(placeOf(entry), '', titleOf(entry))];
  const found = entries.filter(fits);
  return found.length > 0 && shortList('evidence-links', found, 3, line);
}

/** A scenario's words, to be carried out or read. @param {Scenario} scenario */
function wordsOf({ sentences }) {
  return h('ol', 'script', sentences.map(one => h('li', '', one.lead && [h('bdi', 'lead', one.lead), ' '], h('bdi', '', one.text), argumentOf(one))));
}

/**
 * A note, and a button for each thing that a reviewer can say.
 * @param {string} card @param {'vote' | 'result'} kind @param {CaseItem} item @param {Record<string, string>} names
 * @param {{ said: string, counts: boolean } | undefined} own what this reviewer has said
 */
function statementRow(card, kind, item, names, own) {
  const note = draftField(card, 'Note');
  const say = (/** @type {string | null} */ choice) => () => decide(card, { kind, id: item.id, choice, note: note.value });
  const buttons = Object.entries(names).map(([choice, name]) => decisionButton(name, say(choice), { 'aria-pressed': String(own?.said === choice && own.counts) }));
  return choices(buttons.length > 0 && note, buttons, own && decisionButton('Withdraw', say(null), { class: 'plain' }));
}

/** @param {CaseItem} item */
function voteRow(item) {
  const own = ownOf(item.triage?.votes);
  return statementRow(`vote ${item.key}`, 'vote', item, OPINION_NAMES, own && { said: own.vote, counts: !own.stale });
}

/** Once checks have decided, an earlier result can only be withdrawn. @param {CaseItem} item */
function resultRow(item) {
  const [own, isOpen] = [ownOf(item.manual), scenarioOf(item).verdict === 'inconclusive'];
  return (isOpen || own) && statementRow(`result ${item.key}`, 'result', item, isOpen ? SAID_NAMES : {}, own && { said: own.result, counts: own.standing === 'applies' });
}

/** @param {CaseItem} item */
function defectCard(item) {
  const scenario = scenarioOf(item);
  const entry = item.finding ? undefined : entriesByRef.get(item.key);
  const picture = lastPictureOf(scenario);
  const title = entry ? [link(placeOf(entry), '', titleOf(entry)), ' ', badgesOf(entry)] : [titleOf(scenario), ' ', badge('tag', 'found by exploring'), ' ', testimonyBadges(scenario)];
  return reviewCard(`vote ${item.key}`, title,
    h('p', 'muted', h('bdi', '', `${scenario.file}:${scenario.cause?.line ?? scenario.line}`)),
    h('div', 'pictured',
      h('div', 'stack',
        entry ? scenario.cause?.sentence && h('p', '', underlined(scenario.cause, 'fail')) : wordsOf(scenario),
        scenario.cause && causeBox(scenario.cause, 'fail'),
      ),
      picture && thumbnail(picture, [picture]),
    ),
    item.triage && h('div', 'testimonies', triageNotices(scenario)),
    voteRow(item),
  );
}

/** @param {CaseItem} item */
function manualCard(item) {
  const entry = /** @type {Entry} */ (scenarioOf(item));
  const why = isManual(entry) ? `Manual: ${entry.waiver?.reason}` : dotted(STATUS_NAMES[signOf(entry)], entry.cause?.message);
  return reviewCard(`result ${item.key}`, [link(placeOf(entry), '', titleOf(entry)), ' ', badgesOf(entry)],
    h('p', 'muted', h('bdi', '', dotted(`${entry.file}:${entry.line}`, why))),
    wordsOf(entry),
    item.manual.length && h('div', 'testimonies', manualNotices(entry)),
    resultRow(item),
  );
}

/** @param {RuleItem} item */
function ruleCard({ id, rule, requirement, successors }) {
  const card = `rule ${rule.id}`;
  const say = (/** @type {boolean} */ choice) => () => decide(card, { kind: 'rule', id, choice }, choice ? 'it counts from the next run' : 'its scenarios are left out from the next run');
  const place = requirement.line ? `${requirement.file}:${requirement.line}` : `${requirement.file} no longer says this`;
  const isRun = entries.some(entry => entry.rules?.some(one => one.id === rule.id));
  return reviewCard(card, [h('bdi', 'case-id', rule.id), ' ', h('bdi', '', rule.text), ' ', badge('tag', rule.class), ' ', ruleBadges(rule)],
    terms('pairs', [
      ['Rests on', [h('bdi', '', requirement.text), ' ', h('bdi', 'muted', place)]],
      ['Quotes', h('q', '', h('bdi', '', rule.quote))],
      ['Now says', rule.stale && (successors.length ? successors.map(text => h('p', '', h('bdi', '', text))) : 'No sentence has this quotation.')],
      ['Tested by', isRun ? evidenceLinks(entry => entry.rules?.some(one => one.id === rule.id)) : rule.scenarios.map(one => one.name).join('; ') || 'No scenario'],
    ]),
    choices(
      (!isBinding(rule) && (!rule.stale || successors.length > 0)) && decisionButton('Approve', say(true), { class: 'primary' }),
      rule.status !== 'rejected' && decisionButton('Reject', say(false)),
    ),
  );
}

/** @param {PlanItem} item */
function planCard(item) {
  const card = `plan ${item.id}`;
  const say = (/** @type {boolean} */ choice) => () => decide(card, { kind: 'plan', id: item.id, choice }, 'it counts from the next run');
  const change = (/** @type {[string, string]} */ [sign, step]) => h('li', sign === '+' ? 'pass' : sign === '-' ? 'fail' : '', h('code', 'sign', sign), stepCode(step));
  return reviewCard(card, [h('bdi', '', item.sentence), ' ', item.is_edit && badge('warning', 'edited since approval')],
    h('p', 'muted', h('bdi', '', dotted(item.scenario, `${item.file}:${item.line}`))),
    h('ul', 'difference', item.lines.map(change)),
    evidenceLinks(entry => entry.key.startsWith(`${item.spec}::`) && (entry.id ?? entry.name) === item.scenario),
    choices(decisionButton('Approve', say(true), { class: 'primary' }), !item.is_edit && decisionButton('Reject', say(false))),
  );
}

/** @param {WordingItem} item */
function wordingCard({ id, message, wording, keys, approved, rejected_by }) {
  const card = `wording ${message} ${wording}`;
  const part = draftField(card, 'The part to approve', wording);
  const approve = () => decide(card, { kind: 'wording', id, choice: part.value }, 'run the scenario again to have it checked');
  return reviewCard(card, [h('q', '', h('bdi', '', wording)), ' ', approved ? badge('tag', 'approved') : rejected_by.length > 0 && badge('warning', 'rejected')],
    terms('pairs', [
      ['Expected', h('bdi', '', message)],
      ['Met in', evidenceLinks(entry => keys.includes(entry.key))],
      ['Approved', approved && h('q', '', h('bdi', '', approved))],
      ['Rejected by', rejected_by.length && h('bdi', '', rejected_by.join(', '))],
    ]),
    !approved && choices(
      part,
      decisionButton('Approve', approve, { class: 'primary' }),
      !ownOf(rejected_by.map(by => ({ by }))) && decisionButton('Reject', () => decide(card, { kind: 'wording', id, choice: null })),
    ),
  );
}

/** The same choices, under a scenario's spec. @param {Entry} entry */
function scenarioChoices(entry) {
  const item = queue.cases.find(one => !one.finding && one.key === entry.key);
  const results = item && resultRow(item);
  return item && h('div', 'stack',
    entry.verdict === 'fail' && reviewCard(`vote ${item.key}`, 'Is this a defect?', voteRow(item)),
    results && reviewCard(`result ${item.key}`, 'Your result by hand', results),
  );
}
