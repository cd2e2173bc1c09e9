// The grounds of one sentence's verdict: its steps, what they found, and what the page did meanwhile.

/** @param {Entry} entry @param {number} at the sentence's place */
function evidenceOf(entry, at) {
  const sentence = entry.sentences[at];
  const cause = faultOf(entry) === at ? entry.cause : undefined;
  const causeStep = cause && sentence.steps.find(step => step.status === 'fail' || step.status === 'inconclusive');
  const pictured = causeStep && (pictureOfStep(entry, causeStep, 'after') ?? pictureOfStep(entry, causeStep, 'before'));
  // What the step shows already is not said twice.
  const rest = cause && { ...cause, ...(causeStep?.observed === cause.observed && causeStep?.expected === cause.expected && { expected: undefined, observed: undefined }) };
  return [
    rest && causeBox(rest, entry.verdict),
    auditOf(entry, at),
    !isBrowserless && sentence.status === 'not_run' && h('p', 'aside', entry.not_run ? 'The scenario was not started.' : 'The scenario stopped before this sentence.'),
    sentence.status === 'note' && h('p', 'aside', 'This is an aside. It neither acts nor checks.'),
    sentence.unreviewed && h('p', 'notice warning', icon('warning'), 'A model wrote these steps, and nobody has reviewed them.'),
    sentence.steps.length && h('ol', 'steps', sentence.steps.map(step => stepItem(entry, sentence, step))),
    cause && causeDetails(cause, !pictured),
  ];
}

/** @param {Cause} cause @param {Verdict} verdict */
function causeBox(cause, verdict) {
  return h('div', `cause-box ${verdict}`,
    h('p', 'message', icon(verdict), prose(cause.message)),
    comparison(cause, verdict),
    terms('pairs', [
      ['Authority', cause.authority !== 'spec' && `${AUTHORITY_NAMES[cause.authority]}: ${AUTHORITY_MEANINGS[cause.authority]}`],
      ['Help', cause.help && prose(cause.help)],
    ]),
  );
}

/** @param {Cause} cause @param {boolean} withPicture */
function causeDetails(cause, withPicture) {
  return [
    withPicture && gallery([pictureOfCause(cause)]),
    cause.outline && h('details', '', h('summary', '', 'Outline of the page'), h('pre', '', cause.outline)),
  ];
}

/** @param {{ expected?: string, observed?: string, judged?: boolean }} found @param {Status} status */
function comparison({ expected, observed, judged }, status) {
  return terms(`pairs comparison ${status}`, [
    ['Expected', expected && h('code', '', expected)],
    [judged ? 'Quoted' : 'Observed', observed && h('code', 'observed', observed)],
  ]);
}

/** @param {Entry} entry @param {Sentence} sentence @param {Step} step */
function stepItem(entry, sentence, step) {
  const [, words] = splitAt(sentence.text, step.words);
  const origin = dotted(`Written by ${AUTHOR_NAMES[step.author]}`, step.duration_ms !== undefined && duration(step.duration_ms));
  /** @param {string} tone @param {string} sign @param {string} text */
  const notice = (tone, sign, text) => h('p', `notice ${tone}`, icon(sign), h('bdi', '', text));
  return h('li', 'step',
    statusIcon(step.status === 'pass' && step.judged ? 'judged' : step.status),
    h('div', 'step-body',
      h('div', '', stepCode(step.step), h('p', 'origin', origin, words !== sentence.text && [' · for “', h('bdi', '', words), '”'])),
      step.judged && notice('judged', 'judged', 'This is a model’s opinion, not a check.'),
      comparison(step, step.status),
      step.expansion && terms('pairs', [['Ran', h('ol', 'expansion', step.expansion.map(part => h('li', '', stepCode(part))))]]),
      step.remarks?.map(remark => notice('', 'note', capital(remark))),
      step.incidents?.map(incident => notice('warning', 'warning', incidentText(incident))),
      gallery([pictureOfStep(entry, step, 'before'), pictureOfStep(entry, step, 'after')]),
      step.requests && requestTable(step.requests),
      step.console && h('details', { open: true }, h('summary', '', counted(step.console.length, 'console error')), step.console.map(error => h('pre', 'console', error.message))),
    ),
  );
}

/** An address without the app's own origin. @param {string} url */
function withinApp(url) {
  const [origin] = /^https?:\/\/[^/]+/.exec(about.url) ?? [];
  return origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
}

/** It starts open if a request went wrong. @param {PageRequest[]} requests */
function requestTable(requests) {
  const isBad = (/** @type {PageRequest} */ request) => Boolean(request.error) || (request.status ?? 0) >= 400;
  const bad = requests.filter(isBad).length;
  const rows = requests.map(request => [
    h('span', isBad(request) ? 'bad' : '', String(request.status ?? 'none')),
    request.method,
    [h('bdi', { title: request.url }, withinApp(request.url)), request.error && h('p', 'bad', request.error)],
    request.duration_ms !== undefined && duration(request.duration_ms),
  ]);
  const summary = h('summary', '', dotted(counted(requests.length, 'request'), bad && `${number(bad)} went wrong`));
  return h('details', { open: bad > 0 }, summary, table('requests', ['Status', 'Method', 'Address', 'Time'], rows));
}

/** The tries other than the one shown. @param {Entry} entry */
function attemptsOf({ attempts, flaky }) {
  return attempts && h('section', 'attempts',
    h('h2', '', flaky ? 'Attempts before it passed' : 'Other attempts'),
    attempts.map(({ verdict, cause, duration_ms }) => h('details', 'attempt',
      h('summary', '', statusLabel(verdict), ' ', h('span', 'muted', dotted(cause.sentence && lineOf(cause), duration(duration_ms)))),
      h('div', 'stack', cause.sentence && h('p', '', underlined(cause, verdict)), cause.step && stepCode(cause.step), causeBox(cause, verdict), causeDetails(cause, true)),
    )),
  );
}

/** @param {string} command */
function commandBox(command) {
  const code = h('code', '', command.split(/( )/).map(word => (word.startsWith('-') ? h('span', 'flag', word) : word)));
  const click = async () => {
    // What is copied is what is shown, so that no unseen character reaches a shell.
    const copied = await navigator.clipboard?.writeText(code.textContent ?? '').then(() => true, () => false);
    if (!copied) getSelection()?.selectAllChildren(code);
    const said = copied || document.execCommand('copy') ? 'Copied' : 'Selected';
    fill(button, said);
    announce(said);
    setTimeout(() => fill(button, 'Copy'), 2000);
  };
  const button = h('button', { id: 'copy', type: 'button', title: 'Copy the command (c)', click }, 'Copy');
  return h('section', 'reproduce', h('h2', '', 'Run it again'), h('div', 'command', code, button));
}
