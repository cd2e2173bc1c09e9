// One scenario: the spec as its author wrote it, beside the chosen sentence's evidence or the recording.

/** When there is no room beside the spec, the evidence goes under its sentence. The styles have the same width. */
const STACKED = matchMedia('(max-width: 1099px)');

/** @param {Entry} entry */
function scenarioView(entry) {
  const fault = faultOf(entry);
  const rows = entry.sentences.map((sentence, at) => sentenceRow(entry, at, at === fault));
  const items = entry.sentences.map((sentence, at) => h('li', signOfSentence(sentence), rows[at], argumentOf(sentence)));
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const row = arrowTarget(event, rows);
    row?.focus();
    if (row) choose(rows.findIndex(one => one === row));
  };
  const spec = h('ol', { class: 'spec card', 'aria-label': 'Sentences', keydown }, items);
  const player = entry.recording?.length ? createPlayer(entry, choose) : undefined;
  const tabs = player && tabList();
  const [panel, place] = [h('div', { id: 'panel', class: 'stack', role: tabs && 'tabpanel' }), h('span', 'muted')];
  const side = h('section', { class: 'side card', 'aria-label': 'Evidence' }, h('div', 'side-head', tabs ?? h('h2', '', 'Evidence'), place), panel);
  const columns = h('div', 'columns', h('div', 'written', rows.length && spec, SCENARIO_PARTS.map(draw => draw(entry)), attemptsOf(entry), entry.command && commandBox(entry.command)));
  const element = h('article', 'scenario', scenarioHead(entry, fault), columns);
  let [chosen, shown] = [0, ''];

  /** @param {number} at */
  function choose(at) {
    if (rows[at]) go({ sentence: String(at + 1) }, 'replace');
  }

  function update() {
    const playing = Boolean(player) && route.tab === 'recording';
    const asked = Number(route.sentence) - 1;
    const lastPassed = entry.sentences.findLastIndex(sentence => sentence.status === 'pass');
    chosen = rows[asked] ? asked : playing ? 0 : ([fault, weakestOf(entry), lastPassed].find(at => at >= 0) ?? 0);
    if (!rows.length) return;
    setCurrent(rows, rows[chosen]);
    fill(place, capital(lineOf(entry.sentences[chosen])));
    for (const tab of tabs?.querySelectorAll('button') ?? []) {
      const selected = (tab.value === 'recording') === playing;
      Object.assign(tab, { ariaSelected: String(selected), tabIndex: selected ? 0 : -1 });
      if (selected) panel.setAttribute('aria-labelledby', tab.id);
    }

    const content = playing ? 'recording' : `sentence ${chosen}`;
    if (content !== shown) {
      const hadFocus = panel.contains(document.activeElement);
      fill(panel, ...(playing ? [player?.element] : evidenceOf(entry, chosen)));
      panel.scrollTop = 0;
      if (hadFocus) rows[chosen].focus();
    }
    if (playing) player?.showSentence(chosen);
    else player?.pause();

    const home = STACKED.matches && !playing ? items[chosen] : columns;
    if (side.parentElement !== home) {
      const focused = side.contains(document.activeElement) && /** @type {HTMLElement} */ (document.activeElement);
      home.append(side);
      if (focused) focused.focus();
    }
    if (!(STACKED.matches && playing)) rows[chosen].scrollIntoView({ block: 'nearest' });
    shown = content;
  }

  return { element, update, player, stepSentence: (/** @type {number} */ by) => choose(chosen + by) };
}

/** @param {Entry} entry @param {number} fault */
function scenarioHead(entry, fault) {
  const { cause, waiver } = entry;
  const tags = entry.tags?.map(tag => filterLink({ ...placeOf(entry), tag }, 'badge tag', h('bdi', '', tag)));
  return h('header', 'scenario-head',
    link(NO_PLACE, 'back', icon('previous'), 'All scenarios'),
    h('p', 'marks', statusLabel(signOf(entry)), ' ', badgesOf(entry)),
    h('h1', '', titleOf(entry)),
    h('p', 'marks muted', h('span', '', dotted(entry.feature, `${entry.file}:${entry.line}`, !entry.not_run && duration(entry.duration_ms))), tags),
    waiver && h('p', `notice ${entry.waived ? 'waived' : 'warning'}`, icon('waived'), h('bdi', '', waiverText(waiver))),
    testimonyOf(entry),
    ruleNotices(entry),
    auditNotice(entry),
    !isBrowserless && cause && fault < 0 && h('div', 'stack', causeBox(cause, entry.verdict), causeDetails(cause, true)),
  );
}

/** @param {Entry} entry @param {number} at @param {boolean} atFault */
function sentenceRow(entry, at, atFault) {
  const sentence = entry.sentences[at];
  const { line, cell, lead, text, steps } = sentence;
  const click = onPlainClick(() => go({ sentence: String(at + 1) }));
  const troubled = steps.some(step => step.incidents || step.console);
  return h('a', { class: 'sentence', href: hashOf(placeOf(entry, at)), draggable: 'false', click },
    h('span', { class: 'line-number', title: cell }, cell?.split('!').at(-1) ?? String(line)),
    ' ',
    statusIcon(signOfSentence(sentence)),
    h('span', 'words',
      lead && [h('bdi', 'lead', lead), ' '],
      atFault && entry.cause ? underlined(entry.cause, entry.verdict) : h('bdi', '', text),
      ' ',
      steps.some(step => step.judged) && badge('judged', 'judged'),
      sentence.unreviewed && badge('warning', 'unreviewed'),
      troubled && badge('warning', 'page error'),
      auditBadges(entry, at),
    ),
  );
}

/** A sentence's data table or doc string. @param {Sentence} sentence */
function argumentOf({ table: rows, block }) {
  const grid = rows && h('table', '', h('tbody', '', rows.map(cells => h('tr', '', cells.map(cell => h('td', '', cell))))));
  return (grid || block !== undefined) && h('div', 'argument', grid, block !== undefined && h('pre', '', block));
}

function tabList() {
  const tabs = [['', 'Evidence'], ['recording', 'Recording']].map(([tab, name]) =>
    h('button', { id: `tab-${name}`, type: 'button', role: 'tab', value: tab, 'aria-controls': 'panel', click: () => go({ tab }) }, tab && icon('play'), name),
  );
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if ((event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') || event.altKey || event.metaKey) return;
    event.preventDefault();
    const other = tabs.find(tab => tab !== event.target);
    other?.focus();
    other?.click();
  };
  return h('div', { class: 'tabs', role: 'tablist', 'aria-label': 'Evidence or recording', keydown }, tabs);
}
