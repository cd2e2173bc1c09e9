// The Live view: starting and stopping runs, and watching one as it goes.

const POLL_MS = { busy: 400, idle: 1200 };

let serverStatus = served.status;
/** This page has asked for the run that is under way. */
let hasAsked = false;
let hasOffered = false;

const isBusy = () => serverStatus.is_stopping !== null || Boolean(serverStatus.live?.is_running);

/** @param {string} path @param {object} body */
async function order(path, body) {
  const reply = await post(path, body);
  if (reply.error) tell('warning', reply.error);
  else fill(toast);
  hasAsked ||= !reply.error;
  if (reply.status) takeStatus(reply.status);
}

/** It stays focusable while it is of no use, so that the focus is not lost when it is pressed. @param {string} label @param {() => void} act */
function runButton(label, act) {
  const button = h('button', { type: 'button', click: () => button.ariaDisabled !== 'true' && act() }, label);
  return button;
}

const runButtons = {
  all: runButton('Run all', () => order('rerun', { scope: 'all' })),
  failures: runButton('Run what did not pass', () => order('rerun', { scope: 'failures' })),
  one: runButton('Run again', () => order('rerun', { scope: 'one', key: entriesByRef.get(route.scenario)?.key })),
  stop: runButton('Stop', () => order('stop', {})),
};
const liveParts = { headline: h('h1'), progress: h('div', 'stack'), finished: h('ul', 'card rows'), brief: h('span', 'muted') };

function liveView() {
  const where = served.address && ['A run works the app at ', h('bdi', '', served.address), ', and changes its data. '];
  const which = served.follows ? 'A run in a terminal shows here too, and then becomes the report.' : 'A run in a terminal shows here too, but the report stays the one that was named.';
  return h('div', 'overview live',
    h('header', 'stack', liveParts.headline, h('div', 'decision-row', runButtons.all, runButtons.failures, runButtons.stop), h('p', 'muted', where, which)),
    liveParts.progress,
    liveParts.finished,
  );
}

/** @param {Entry} entry */
const rerunRow = entry => !isManual(entry) && h('div', 'decision-row', runButtons.one, liveParts.brief);

function liveHeadline() {
  const { live, is_stopping } = serverStatus;
  if (is_stopping) return 'Stopping';
  if (live?.is_running) return `Running: ${number(live.finished.length)} of ${number(live.scenarios)} done`;
  if (isBusy()) return live ? 'Finishing' : 'Starting';
  if (!live) return 'No run is under way';
  return live.gate ? `The last run ended: ${live.gate}` : 'The last run broke off';
}

/** The words come from the report's run, if that has a sentence in the same place. @param {Running} running */
function runningCard({ file, name, sentences, sentence }) {
  const [at, line] = sentence ?? [-1, 0];
  const known = entries.find(entry => entry.file === file && entry.name === name && !entry.example && entry.sentences[at]?.line === line);
  return h('div', 'card review-card',
    h('h3', '', h('bdi', '', name)),
    h('p', 'muted', h('bdi', '', sentence ? `${file}:${line} · sentence ${at + 1} of ${sentences}` : file)),
    known && h('p', '', h('bdi', '', known.sentences[at].text)),
  );
}

/** @param {Finished} finished */
function finishedRow({ key, title, verdict, not_run, judged, reason }) {
  const content = [h('span', 'count', statusIcon(not_run ? 'not_run' : judged && verdict === 'pass' ? 'judged' : verdict)), h('bdi', 'name', title), ' ', reason && h('span', 'muted', prose(reason))];
  // While a run goes on, the report has the evidence of the one before.
  const entry = !isBusy() && served.follows && entriesByRef.get(key);
  return h('li', '', entry ? link(placeOf(entry), 'line', content) : h('p', 'line', content));
}

function showLive() {
  const { live, is_stopping, trouble } = serverStatus;
  const finished = live?.finished ?? [];
  const can = { all: !isBusy(), failures: !isBusy() && marked('new').length > 0, one: !isBusy(), stop: is_stopping !== null };
  for (const [name, button] of Object.entries(runButtons)) button.ariaDisabled = String(!can[/** @type {keyof typeof can} */ (name)]);
  fill(liveParts.headline, liveHeadline());
  fill(liveParts.brief, isBusy() && liveHeadline());
  /** @type {[string, number][]} */
  const shares = RESULTS.map(result => [result, finished.filter(one => one.verdict === result).length]);
  fill(liveParts.progress,
    trouble && h('div', 'notice warning', icon('warning'), told(trouble)),
    live && shareBar([...shares, ['pending', live.scenarios - finished.length]]),
    live?.running.map(runningCard),
  );
  fill(liveParts.finished, finished.toReversed().map(finishedRow));
  liveParts.finished.hidden = !finished.length;
  fill(/** @type {Element} */ (viewLinks.get('live')), 'Live', isBusy() && [' ', badge('waived', live ? `${finished.length}/${live.scenarios}` : '…')]);
}

/** @param {string | null} [error] */
function offerNewerRun(error) {
  [isOutdated, hasOffered] = [true, true];
  tell('warning', error || 'there is a newer run than this page shows', h('button', { type: 'button', click: () => location.reload() }, 'Show it'));
}

/** @param {ServerStatus} latest */
function takeStatus(latest) {
  if (JSON.stringify(latest) === JSON.stringify(serverStatus)) return;
  const isNewTrouble = latest.trouble !== serverStatus.trouble;
  serverStatus = latest;
  if (latest.revision !== queue.revision) {
    // Nothing is taken from under somebody who is reading evidence or deciding, unless they asked for it.
    const isAtWork = openView === 'review' || (Boolean(openScenario) && !hasAsked);
    if (!isAtWork && !drafts.size) {
      history.replaceState({ trouble: hasAsked && latest.trouble }, '');
      return location.reload();
    }
    if (!hasOffered) offerNewerRun();
  } else if (isNewTrouble) tellTrouble(latest.trouble);
  showLive();
}

/** The Live view shows it anyway. @param {string | null | undefined} trouble */
const tellTrouble = trouble => trouble && openView !== 'live' && tell('warning', trouble);

async function poll(wasGone = false) {
  /** @type {ServerStatus | undefined} */
  const latest = await fetch('status').then(response => response.json()).catch(() => undefined);
  if (latest) takeStatus(latest);
  if (!latest && !wasGone) tell('warning', GONE);
  if (latest && wasGone) fill(toast);
  setTimeout(poll, isBusy() ? POLL_MS.busy : POLL_MS.idle, !latest);
}
