// What is shown lives in the address, after the `#`, so that any view can be linked to and Back works.

const NO_FILTERS = { q: '', verdict: '', mark: '', tag: '', file: '' };
const NO_PLACE = { view: '', scenario: '', sentence: '', tab: '' };
/** @typedef {typeof NO_FILTERS & typeof NO_PLACE} Route `sentence` counts from 1. */

/** @returns {Route} */
function routeInAddress() {
  const [given, blank] = [new URLSearchParams(location.hash.slice(1)), { ...NO_PLACE, ...NO_FILTERS }];
  return /** @type {Route} */ (Object.fromEntries(Object.keys(blank).map(name => [name, given.get(name) ?? ''])));
}

let route = routeInAddress();

/** @param {Partial<Route>} parts */
const hashOf = parts => `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;

/**
 * Changes parts of the route. Small moves, such as typing, replace the current entry of the history.
 * @param {Partial<Route>} changes @param {'push' | 'replace'} [how]
 */
function go(changes, how = 'push') {
  const next = { ...route, ...changes };
  if (hashOf(next) === hashOf(route)) return;
  route = next;
  try {
    history[how === 'push' ? 'pushState' : 'replaceState'](null, '', hashOf(route));
  } catch {
    // A sandboxed frame has no history to write to, and browsers limit how often it is written.
  }
  show();
}

/** Handles a click on a link, unless it asks for a new tab or window. @param {() => void} follow */
const onPlainClick = follow => (/** @type {MouseEvent} */ event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow();
};

/** A link within the report. Following it keeps the filters that it does not name. @param {Partial<Route>} changes @param {string} classes @param {Content[]} content */
function link(changes, classes, ...content) {
  return h('a', { href: hashOf(changes), class: classes || undefined, click: onPlainClick(() => go(changes)) }, ...content);
}

/** @param {Entry} entry @param {number} [sentence] counted from 0 */
const placeOf = (entry, sentence) => ({ ...NO_PLACE, scenario: entry.ref, sentence: sentence === undefined ? '' : String(sentence + 1) });

/** A link that shows only some scenarios in the list. @param {Partial<Route>} filters @param {string} classes @param {Content[]} content */
function filterLink(filters, classes, ...content) {
  const anchor = link({ ...NO_PLACE, ...NO_FILTERS, ...filters }, classes, ...content);
  anchor.addEventListener('click', () => byId('finder').scrollIntoView());
  return anchor;
}
