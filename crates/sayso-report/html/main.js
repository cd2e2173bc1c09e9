// Starts the report, and shows what the route asks for. The files of this folder are joined inside one function.

/** @type {ReturnType<typeof scenarioView> | undefined} */
let openScenario;
/** Names what the main pane holds. */
let openView = '';
/** How far the views other than scenarios were scrolled, for coming back to them. @type {Map<string, [pane: number, page: number]>} */
const scrolled = new Map();
/** They are kept, so that what was unfolded stays so. @type {Map<string, HTMLElement>} */
const keptViews = new Map();

const viewLinks = new Map([...VIEWS].map(([view, { name }]) => [view || 'overview', link({ ...NO_PLACE, view }, '', name)]));

function show() {
  const kind = route.view && VIEWS.has(route.view) ? route.view : route.scenario ? 'scenario' : 'overview';
  const view = kind === 'scenario' ? `scenario ${route.scenario}` : kind;
  if (view !== openView) replaceView(kind, view);
  showList();
  openScenario?.update();
  VIEWS.get(kind === 'overview' ? '' : kind)?.update?.();
}

/** @param {string} kind @param {string} view */
function replaceView(kind, view) {
  const [main, entry] = [byId('main'), kind === 'scenario' ? entriesByRef.get(route.scenario) : undefined];
  const focused = document.activeElement;
  if (keptViews.has(openView)) scrolled.set(openView, [main.scrollTop, scrollY]);
  if (kind !== 'scenario' && !keptViews.has(kind)) keptViews.set(kind, (VIEWS.get(kind)?.draw ?? overview)());

  openScenario?.player?.pause();
  openScenario = entry && scenarioView(entry);
  byId('app').dataset.view = kind;
  fill(main, openScenario?.element ?? keptViews.get(kind) ?? h('div', 'overview', h('h1', '', 'This run has no such scenario'), h('p', '', link(NO_PLACE, '', 'Go to the overview'))));
  const [pane, page] = scrolled.get(view) ?? [0, 0];
  main.scrollTop = pane;
  scrollTo(0, page);

  for (const [name, anchor] of viewLinks) anchor.ariaCurrent = name === kind ? 'page' : null;
  const title = entry ? `${STATUS_NAMES[signOf(entry)]}: ${entry.name}` : (VIEWS.get(kind)?.name ?? `${standing.label}: ${standing.headline}`);
  document.title = legible(dotted(title, about.build, 'sayso'));
  if (openView) {
    // The focus must not be left on something that has gone.
    if (!focused?.checkVisibility() || focused === document.body) main.focus({ preventScroll: true });
    announce(title);
  }
  openView = view;
}

function start() {
  setUpTheme();
  setUpKeys();
  setUpList();
  fill(byId('views'), [...viewLinks.values()]);
  fill(byId('subject'), dotted(about.build, about.environment));
  fill(byId('gate'), h('span', `status pill ${standing.tone}`, icon(standing.tone), h('span', '', standing.label)));
  // Each printed page says which run it belongs to.
  const footer = dotted(about.build, about.commit?.slice(0, 12), dateAndTime(about.started_ms));
  document.documentElement.style.setProperty('--footer', JSON.stringify(legible(footer)));
  byId('skip').addEventListener('click', () => byId('main').focus());
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', () => {
    route = routeInAddress();
    show();
  });
  STACKED.addEventListener('change', () => openScenario?.update());
  byId('app').hidden = false;
  show();
  byId('fallback').remove();
}

start();
