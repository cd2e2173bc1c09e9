// Keyboard shortcuts, and the dialog that lists them. Both come from one table.

/** @param {1 | -1} by */
const stepToNews = by => stepThroughList(by, MARKS.new.has);

/** @param {(player: ReturnType<typeof createPlayer>) => void} use */
function withPlayer(use) {
  if (!openScenario?.player) return;
  go({ tab: 'recording' });
  use(openScenario.player);
}

/** @type {Record<string, [meaning: string, actions: Record<string, () => void>][]>} */
const SHORTCUTS = {
  Anywhere: [
    ['Search', { '/': focusSearch }],
    ['Next or previous scenario', { j: () => stepThroughList(1), k: () => stepThroughList(-1) }],
    ['Next or previous that needs attention', { n: () => stepToNews(1), N: () => stepToNews(-1) }],
    ['Overview', { o: () => go(NO_PLACE) }],
    ['Sign-off', { s: () => go({ ...NO_PLACE, view: 'sign-off' }) }],
    ['Light or dark', { t: () => byId('theme').click() }],
    ['This list', { '?': () => byId('help').click() }],
  ],
  'In a scenario': [
    ['Next or previous sentence', { ']': () => openScenario?.stepSentence(1), '[': () => openScenario?.stepSentence(-1) }],
    ['Evidence', { e: () => go({ tab: '' }) }],
    ['Play or pause the recording', { p: () => withPlayer(player => player.toggle()) }],
    ['Next or previous frame', { '.': () => withPlayer(player => player.step(1)), ',': () => withPlayer(player => player.step(-1)) }],
    ['Copy the command that runs it again', { c: () => document.getElementById('copy')?.click() }],
  ],
};

function setUpKeys() {
  const enabled = /** @type {HTMLInputElement} */ (byId('single-keys'));
  enabled.checked = recall('keys') !== 'off';
  enabled.addEventListener('change', () => remember('keys', enabled.checked ? undefined : 'off'));

  const actions = new Map(Object.values(SHORTCUTS).flat().flatMap(([, keys]) => Object.entries(keys)));
  document.addEventListener('keydown', event => {
    const typing = event.target instanceof Element && event.target.matches('select, textarea, input:not([type=range])');
    // Many keyboards need AltGr or Option for brackets, and Windows reports AltGr as Control with Alt.
    const command = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^[a-z]$/i.test(event.key));
    const action = actions.get(event.key);
    if (!action || !enabled.checked || typing || command || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    action();
  });

  const lists = Object.entries(SHORTCUTS).map(([title, shortcuts]) =>
    h('div', '', h('h3', '', title), terms('', shortcuts.map(([meaning, keys]) => [meaning, Object.keys(keys).map(key => h('kbd', '', key))]))),
  );
  fill(byId('shortcut-list'), lists, h('p', 'muted', 'Tab stops once in each list, and the arrow keys move within it.'));
  fill(byId('help'), icon('keyboard'));
  byId('help').addEventListener('click', () => /** @type {HTMLDialogElement} */ (byId('shortcuts')).showModal());
  for (const dialog of document.querySelectorAll('dialog')) {
    dialog.addEventListener('click', event => event.target === dialog && dialog.close());
  }
}
