// The page to print and sign. It always covers the whole run, whatever the filters, and nothing in it is folded away.

function signOff() {
  const required = ['Build', 'Commit', 'Environment', 'Browser', 'Started'];
  /** @type {[string, Content][]} */
  const facts = runFacts().map(([term, value]) => [term, value || (required.includes(term) && h('span', 'muted', 'not recorded'))]);
  return h('article', 'sign-off',
    h('header', 'sheet-head',
      h('h1', '', 'Acceptance test sign-off'),
      h('button', { class: 'primary', type: 'button', click: () => print() }, 'Print or save as PDF'),
    ),
    h('section', `statement ${standing.tone}`, h('p', 'eyebrow', icon(standing.tone), standing.label), h('p', 'headline', standing.headline), reservationList()),
    tallies(),
    terms('facts', facts),
    sheetPart('Failures', 'No scenario failed.', failureTable()),
    sheetPart('Not tested', 'Every scenario was selected, and was carried out to its end.', ...untested()),
    marked('by-hand').length && sheetPart('Tested by hand', '', scenarioTable('People’s word, not checks', marked('by-hand'), 'What they say', entry => h('div', 'testimonies', manualNotices(entry)))),
    sheetPart('Waivers', 'There are none.', waiverTable()),
    sheetPart('Passes with reservations', 'No pass is judged, flaky or unreviewed, and none met an error in the app.', ...qualifiedPasses()),
    h('section', 'signatures',
      h('h2', '', 'Decision'),
      h('p', 'decision', ['Accepted', 'Accepted with the exceptions above', 'Rejected'].map(choice => h('span', '', choice))),
      [1, 2].map(() => h('p', 'signature', ['Name and role', 'Date', 'Signature'].map(label => h('span', '', label)))),
    ),
    h('section', 'requirements',
      h('h2', '', 'Requirements'),
      h('p', 'muted', 'Each scenario, with the sentences that it checks and what was observed. The authority is what a verdict rests on.'),
      h('p', 'muted', Object.entries(AUTHORITY_MEANINGS).map(([name, meaning]) => `${capital(`${name} is`)} ${meaning}. `)),
      grouped(entries, entry => entry.file).map(([file, group]) => requirementTable(file, group)),
    ),
  );
}

/** @param {string} title @param {string} otherwise what is said if there is no content @param {Content[]} content */
function sheetPart(title, otherwise, ...content) {
  return h('section', '', h('h2', '', title), ...(content.some(Boolean) ? content : [h('p', 'muted', otherwise)]));
}

/** @param {Entry} entry */
const citation = entry => [link(placeOf(entry), '', titleOf(entry)), h('bdi', 'where', `${entry.file}:${entry.line}`)];

/** A titled table of scenarios, if there are any. @param {string} title @param {Entry[]} group @param {string} heading @param {(entry: Entry) => Content} say */
function scenarioTable(title, group, heading, say) {
  const rows = group.map(entry => [citation(entry), say(entry)]);
  return rows.length && [h('h3', '', `${title} (${number(rows.length)})`), table('ledger', ['Scenario', heading], rows)];
}

/** @param {Entry} entry */
function grounds({ cause, verdict, triage }) {
  const voters = triage?.votes.filter(one => !one.stale).map(one => `${one.by}: ${OPINION_NAMES[one.vote].toLowerCase()}`);
  const voted = triage && h('p', '', `Triage: ${triageText(triage)}. `, h('bdi', 'muted', voters?.join('; ')));
  return cause && [cause.sentence && h('p', '', underlined(cause, verdict)), h('p', cause.sentence && 'muted', prose(cause.message)), comparison(cause, verdict), voted];
}

function failureTable() {
  const failed = withResult('fail');
  const parts = [scenarioTable('Not waived', marked('new', failed), 'What went wrong', grounds), scenarioTable('Waived', marked('waived', failed), 'What went wrong', grounds)];
  return failed.length && parts.flat();
}

function untested() {
  const { filters, unselected = [] } = about;
  const undecided = withResult('inconclusive').filter(entry => !isManual(entry));
  const unreached = (/** @type {Entry} */ entry) => entry.sentences.filter(sentence => sentence.status === 'not_run');
  const narrowed = filters && !unselected.length && `The selection was narrowed by ${filters.join(' ')}`;
  const general = [...gaps, narrowed, !entries.length && 'No scenario was run'].filter(Boolean);
  return [
    general.length && [h('h3', '', 'Gaps in the run'), h('ul', 'gaps', general.map(gap => h('li', '', gap)))],
    embedded.uncovered.length && [h('h3', '', 'Requirements that are not covered'), h('ul', 'gaps', embedded.uncovered.map(gap => h('li', '', gap)))],
    scenarioTable('Manual, left to a person', entries.filter(awaitsPerson), 'Reason', entry => entry.waiver?.reason),
    scenarioTable('Not run', undecided.filter(entry => entry.not_run), 'Reason', grounds),
    scenarioTable('Inconclusive', undecided.filter(entry => !entry.not_run), 'Why it could not be decided', grounds),
    scenarioTable('Stopped early', entries.filter(entry => !entry.not_run && unreached(entry).length), 'Sentences never reached', entry =>
      unreached(entry).map(sentence => h('p', '', h('span', 'muted', `${lineOf(sentence)} `), h('bdi', '', sentence.text))),
    ),
    unselected.length && [
      h('h3', '', `Left out by filters (${number(unselected.length)})`),
      table('ledger', ['Scenario', 'Place'], unselected.map(one => [titleOf(one), `${one.file}:${one.line}`])),
    ],
  ];
}

function waiverTable() {
  const rows = entries.flatMap(entry => {
    const { waiver } = entry;
    if (!waiver) return [];
    const kind = h('span', 'where', waiver.kind === 'manual' ? 'Manual' : 'Known failure');
    return [[citation(entry), [h('bdi', '', waiver.reason), kind], waiver.expires, h(entry.waived ? 'span' : 'strong', '', STANDING_NAMES[waiver.standing])]];
  });
  return rows.length && table('ledger waivers', ['Scenario', 'Reason', 'Expires', 'Standing'], rows);
}

function qualifiedPasses() {
  const passes = entries.filter(entry => entry.verdict === 'pass');
  /** @param {(sentence: Sentence) => unknown} fits */
  const sentences = fits => (/** @type {Entry} */ entry) => entry.sentences.filter(fits).map(sentence => h('p', '', sentence.text));
  return [
    scenarioTable('Judged: a model’s opinion, not a check', withResult('judged'), 'Sentences', sentences(one => signOfSentence(one) === 'judged')),
    scenarioTable('Flaky: passed only on a retry', marked('flaky'), 'Earlier attempts', entry =>
      entry.attempts?.map(({ verdict, cause }) => h('p', '', `${STATUS_NAMES[verdict]}${cause.sentence && ` at ${lineOf(cause)}`}: ${cause.message}`)),
    ),
    scenarioTable('Unreviewed: a model wrote the steps', marked('unreviewed', passes), 'Sentences', sentences(one => one.unreviewed)),
    scenarioTable('The rule is proposed or stale', marked('proposed', passes), 'Rules', entry => entry.rules?.map(rule => h('p', '', `${rule.id}: ${rule.text}`))),
    scenarioTable('Passed despite an error in the app', marked('incident', passes), 'Incidents', entry =>
      stepsOf(entry).flatMap(step => step.incidents ?? []).map(incident => h('p', '', incidentText(incident))),
    ),
    scenarioTable('Passed despite an injected fault', marked('survivor'), 'Faults', entry => injectionsOf(entry).filter(isSurvivor).map(fault => h('p', '', prose(fault.description)))),
    scenarioTable('Weak: the steps demand less than the words', marked('weak', passes), 'Weaknesses', entry =>
      weaknessesOf(entry).map(weakness => h('p', '', h('span', 'muted', `${lineOf(weakness)} `), prose(weakness.message))),
    ),
  ];
}

/** @param {string} file @param {Entry[]} group */
function requirementTable(file, group) {
  const head = h('thead', '', h('tr', '', ['Requirement', 'Evidence', 'Authority', 'Verdict'].map(name => h('th', { scope: 'col' }, name))));
  return h('div', 'requirement-file', h('h3', '', group[0].feature && [h('bdi', '', group[0].feature), ' · '], h('bdi', '', file)), h('table', 'ledger checks', head, group.map(requirement)));
}

/** A scenario, with the sentences that check something, the one at fault, and those that nothing could read. @param {Entry} entry */
function requirement(entry) {
  const { cause } = entry;
  const fault = faultOf(entry);
  const own = isProposed(entry) ? 'proposed' : 'spec';
  const cells = (/** @type {Content[]} */ ...contents) => contents.map(content => h('td', '', content));
  const checks = entry.sentences.map((sentence, at) => {
    const steps = sentence.steps.filter(step => /^(expect|judge) /.test(step.step));
    const unread = !sentence.steps.length && sentence.status !== 'note';
    if (!steps.length && !unread && at !== fault) return undefined;
    const found = at === fault ? [cause?.observed ?? cause?.message] : steps.map(step => step.observed);
    const evidence = found.map(text => text && h('code', '', text));
    const authority = at === fault && cause ? cause.authority : steps.some(step => step.judged) ? 'judged' : own;
    const words = [link(placeOf(entry, at), '', h('bdi', '', sentence.text)), ' ', sentence.unreviewed && badge('warning', 'unreviewed')];
    return h('tr', '', cells(words, evidence, sentence.status !== 'not_run' && AUTHORITY_NAMES[authority], statusLabel(signOfSentence(sentence))));
  });
  const summary = cause && fault < 0 ? capital(cause.message) : dotted(`Line ${entry.line}`, entry.recording && counted(entry.recording.length, 'picture'));
  const authority = !entry.not_run && AUTHORITY_NAMES[cause?.authority ?? (entry.judged ? 'judged' : own)];
  const title = h('th', { scope: 'rowgroup' }, link(placeOf(entry), '', titleOf(entry)), ' ', badgesOf(entry));
  return h('tbody', '', h('tr', 'requirement', title, cells(h('span', 'muted', summary), authority, statusLabel(signOf(entry)))), checks);
}
