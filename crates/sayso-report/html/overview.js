// The first view: whether the run is good, what is new and why, and what was tested.

/** @typedef {{ title: string, group: Entry[] }} CauseGroup */

function overview() {
  const stale = marked('stale');
  const [news, known] = [causeGroups(MARKS.new.has), causeGroups(entry => entry.waived && !isManual(entry))];
  const flaky = marked('flaky');
  return h('div', 'overview',
    h('section', `hero ${standing.tone}`,
      h('p', 'eyebrow', icon(standing.tone), standing.label),
      h('h1', '', standing.headline),
      h('p', 'muted', dotted(about.build, about.environment, dateAndTime(about.started_ms), duration(run.duration_ms))),
      !isBrowserless && [resultBar(entries), tallies()],
      reservationList(),
    ),
    !isBrowserless && news.length && overviewPart(entries.some(entry => entry.waiver) ? 'New: not excused by the baseline' : 'What went wrong', causeCount(news), shortList('causes', news, 12, causeCard)),
    testedByHand(),
    traceParts(),
    embedded.audit && auditParts(embedded.audit),
    flaky.length && overviewPart('Flaky', 'passed only on a retry', shortList('card rows', flaky, 5, entry => entryLine(entry, capital(entry.attempts?.[0].cause.message ?? '')))),
    stale.length && overviewPart('Waivers to look at', 'they excuse nothing in this run', shortList('card rows', stale, 5, entry => entryLine(entry, entry.waiver && waiverText(entry.waiver)))),
    known.length && overviewPart('Known and waived', causeCount(known), shortList('causes', known, 3, causeCard)),
    !isBrowserless && files.length > 1 && overviewPart('Files', counted(files.length, 'file'), shortList('card rows', files, 8, fileLine)),
    overviewPart('This run', '', terms('card facts', runFacts())),
  );
}

/** @param {string} title @param {string} aside @param {Content} content */
const overviewPart = (title, aside, content) => h('section', 'part', h('div', 'part-head', h('h2', '', title), h('span', 'muted', aside)), content);

/** The scenarios of a kind, by their cause. @param {(entry: Entry) => unknown} fits */
function causeGroups(fits) {
  const causes = embedded.causes.map(([title, members]) => ({ title, group: members.map(at => entries[at]) }));
  const unstarted = grouped(marked('not-run'), entry => entry.cause?.message ?? 'not run').map(([title, group]) => ({ title, group }));
  const kept = [...causes, ...unstarted].map(({ title, group }) => ({ title, group: group.filter(fits) })).filter(({ group }) => group.length);
  const rank = (/** @type {CauseGroup} */ { group: [first] }) => RESULTS.indexOf(first.result) + Number(Boolean(first.not_run));
  return kept.sort((a, b) => rank(a) - rank(b) || b.group.length - a.group.length);
}

/** @param {CauseGroup[]} causes */
const causeCount = causes => `${counted(causes.flatMap(({ group }) => group).length, 'scenario')}, ${counted(causes.length, 'cause')}`;

/** A bar of shares, for the eye only. @param {[classes: string, count: number][]} parts */
function shareBar(parts) {
  const shares = parts.map(([classes, count]) => {
    const share = count > 0 && h('span', classes);
    if (share) share.style.flexGrow = String(count);
    return share;
  });
  return h('div', { class: 'result-bar', 'aria-hidden': 'true' }, shares);
}

/** @param {Entry[]} among */
function resultBar(among) {
  /** @param {Result} result @param {boolean} waived @returns {[string, number]} */
  const share = (result, waived) => [`${result} ${waived ? 'excused' : ''}`, withResult(result, among).filter(entry => entry.waived === waived).length];
  return shareBar(RESULTS.flatMap(result => [share(result, false), share(result, true)]));
}

/** The counts, which add up to all scenarios. */
function tallies() {
  return h('ul', 'tallies', RESULTS.map(result => {
    const group = withResult(result);
    const parts = /** @type {const} */ (['waived', 'not-run', 'flaky']).map(mark => {
      const count = marked(mark, group).length;
      return count && `${number(count)} ${MARKS[mark].name.toLowerCase()}`;
    });
    const name = result === 'judged' ? 'Judged passes' : STATUS_NAMES[result];
    const content = [h('span', 'tally-name', icon(result), name), ' ', h('strong', '', number(group.length)), ' ', h('span', 'muted', dotted(...parts))];
    return h('li', group.length ? '' : 'none', filterLink({ verdict: result }, 'tally', content));
  }));
}

function reservationList() {
  const items = reservations.map(({ sign, text, mark }) => h('li', '', icon(sign), mark ? filterLink({ mark }, '', text) : h('span', '', text)));
  return items.length && h('ul', 'reservations', items);
}

/** One cause, with what its scenarios have in common. @param {CauseGroup} cause */
function causeCard({ title, group }) {
  const [first] = group;
  const { cause } = first;
  /** @param {'sentence' | 'message' | 'expected' | 'observed'} part */
  const shared = part => (group.every(entry => entry.cause?.[part] === cause?.[part]) ? cause?.[part] : undefined);
  // A title is most often the message with the values, which are shown apart. It may instead name a server's error.
  const message = shared('message');
  const isMessage = message && title.startsWith(message);
  const quoted = cause && shared('sentence') && underlined(cause, first.verdict);
  const reason = prose(isMessage ? message : title);
  const [heading, below] = quoted && isMessage ? [quoted, reason] : [reason, quoted];
  const where = (/** @type {Entry} */ entry) => (entry.waived && entry.waiver ? waiverText(entry.waiver) : `${entry.file}:${entry.cause?.cell ?? entry.cause?.line ?? entry.line}`);
  const picture = lastPictureOf(first);
  return h('article', `card cause ${first.verdict}`,
    h('div', 'cause-head',
      statusIcon(signOf(first)),
      h('div', 'cause-text',
        h('h3', '', heading, ' ', group.length > 1 && badge(first.verdict, counted(group.length, 'scenario'))),
        below && h('p', 'muted', below),
        comparison({ expected: shared('expected'), observed: shared('observed') }, first.verdict),
      ),
      picture && thumbnail(picture, [picture]),
    ),
    shortList('rows', group, 3, entry => entryLine(entry, where(entry))),
  );
}

/** @param {Entry} entry @param {string} [aside] */
const entryLine = (entry, aside) => link(placeOf(entry), 'line', h('span', 'name', titleOf(entry)), ' ', h('bdi', 'muted', aside), icon('next'));

/** @param {{ file: string, group: Entry[] }} file */
function fileLine({ file, group }) {
  const counts = RESULTS.map(result => {
    const count = withResult(result, group).length;
    return count && h('span', 'count', statusIcon(result), ' ', number(count));
  });
  return filterLink({ file }, 'line', h('bdi', 'name', file), h('span', 'counts', counts), resultBar(group));
}

/** @param {Waiver} waiver */
function waiverText({ kind, standing, reason, expires }) {
  const state = {
    applies: `${kind === 'manual' ? 'Manual' : 'Waived'} until ${expires}`,
    expired: `The waiver expired after ${expires}`,
    differs: 'The waiver is for another failure',
    fixed: 'It passes, so the waiver can go',
  };
  return `${state[standing]}: ${reason}`;
}
