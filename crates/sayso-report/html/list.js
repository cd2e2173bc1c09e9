// The list of scenarios, with its search box and filters. Rows are made a batch at a time, as they are scrolled to.

const BATCH = 100;
const searchBox = /** @type {HTMLInputElement} */ (byId('search'));
const CHOICES = /** @type {const} */ (['mark', 'tag', 'file']);

/** The scenarios that the filters leave. @type {Entry[]} */
let listed = [];
/** The rows of the first so many of them. @type {HTMLElement[]} */
let listRows = [];
/** The filters that the list was made for. */
let listedFor = '';

const moreRows = h('button', { class: 'plain more', type: 'button', click: () => listRows[addRows(listRows.length + BATCH)]?.focus() }, 'Show more');

function setUpList() {
  searchBox.before(icon('search'));
  fill(byId('find'), icon('search'));
  byId('find').addEventListener('click', focusSearch);
  // The first letter starts an entry of the history, so that Back leads to before the search.
  searchBox.addEventListener('input', () => go({ q: searchBox.value }, route.q ? 'replace' : 'push'));
  searchBox.addEventListener('keydown', event => {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    listRows[0]?.focus();
    if (event.key === 'Enter') listRows[0]?.click();
  });
  for (const name of CHOICES) {
    const select = /** @type {HTMLSelectElement} */ (byId(name));
    select.addEventListener('change', () => go({ [name]: select.value }));
  }
  const marks = Object.entries(MARKS).filter(([, { has }]) => entries.some(has));
  setChoices('mark', 'Any mark', marks.map(([value, { name }]) => [value, name]));
  setChoices('tag', 'Any tag', [...new Set(entries.flatMap(entry => entry.tags ?? []))].sort().map(tag => [tag, tag]));
  setChoices('file', 'Any file', files.map(({ file }) => file).sort().map(file => [file, file]));

  const results = RESULTS.filter(result => result !== 'judged' || withResult(result).length);
  const segment = (/** @type {string} */ verdict, /** @type {string} */ title, /** @type {Content} */ label) =>
    h('button', { type: 'button', value: verdict, title, click: () => go({ verdict: route.verdict === verdict ? '' : verdict }) }, label, ' ', h('span', 'count'));
  fill(byId('verdicts'), segment('', 'All', 'All'), results.map(result => segment(result, STATUS_NAMES[result], statusIcon(result))));

  byId('clear').addEventListener('click', () => {
    go(NO_FILTERS);
    searchBox.focus();
  });
  byId('list').addEventListener('keydown', event => {
    if (event.key === 'End') addRows(listed.length);
    arrowTarget(event, listRows)?.focus();
  });
  const nearEnd = new IntersectionObserver(changes => changes.some(change => change.isIntersecting) && addRows(listRows.length + BATCH));
  nearEnd.observe(moreRows);
}

function focusSearch() {
  if (!searchBox.offsetParent) go(NO_PLACE);
  byId('finder').scrollIntoView();
  searchBox.focus();
  searchBox.select();
}

/** @param {string} id @param {string} any @param {string[][]} options values with their names */
function setChoices(id, any, options) {
  fill(byId(id), [['', any], ...options].map(([value, name]) => Object.assign(h('option', '', name), { value })));
  byId(id).hidden = !options.length;
}

/** Brings the list and its filters in line with the route. */
function showList() {
  const filters = JSON.stringify([route.q, route.verdict, route.mark, route.tag, route.file]);
  if (filters !== listedFor) {
    listedFor = filters;
    const found = matching(route);
    listed = found.filter(entry => !route.verdict || entry.result === route.verdict);
    showFilters(found);
    listRows = [];
    fill(byId('list'), !listed.length && h('p', 'empty', entries.length ? 'No scenario matches.' : 'This run has no scenarios.'), moreRows);
    byId('list').scrollTop = 0;
    addRows(BATCH);
  }
  const at = listed.findIndex(entry => entry.ref === route.scenario);
  if (at >= listRows.length) addRows(at + BATCH);
  const moved = listRows[at] && !listRows[at].ariaCurrent;
  setCurrent(listRows, listRows[at]);
  if (moved) listRows[at].scrollIntoView({ block: 'nearest' });
}

/** @param {Entry[]} found */
function showFilters(found) {
  if (searchBox.value !== route.q) searchBox.value = route.q;
  for (const name of CHOICES) {
    const select = /** @type {HTMLSelectElement} */ (byId(name));
    select.value = route[name];
    select.classList.toggle('set', Boolean(route[name]));
  }
  for (const button of byId('verdicts').querySelectorAll('button')) {
    button.ariaPressed = String(button.value === route.verdict);
    fill(/** @type {Element} */ (button.lastChild), number(found.filter(entry => !button.value || entry.result === button.value).length));
  }
  const filtered = Boolean(route.q || route.verdict || route.mark || route.tag || route.file);
  fill(byId('found'), filtered && `${number(listed.length)} of `, counted(entries.length, 'scenario'));
  byId('clear').hidden = !filtered;
}

/** Makes rows until there are so many, and gives the place of the first new one. @param {number} count */
function addRows(count) {
  const [first, wanted] = [listRows.length, termsOf(route.q)];
  for (const entry of listed.slice(first, count)) {
    if (entry.file !== listed[listRows.length - 1]?.file) moreRows.before(h('div', 'file', h('h2', '', h('bdi', '', entry.file)), h('ul')));
    const row = listRow(entry, wanted);
    row.tabIndex = listRows.length ? -1 : 0;
    moreRows.previousElementSibling?.lastElementChild?.append(h('li', '', row));
    listRows.push(row);
  }
  moreRows.hidden = listRows.length >= listed.length;
  return first;
}

/** @param {Entry} entry @param {string[]} wanted */
function listRow(entry, wanted) {
  const detail = matchingLine(entry, wanted) || (!isBrowserless && entry.cause && (entry.cause.sentence || capital(entry.cause.message)));
  const name = h('span', 'name', titleOf(entry), ' ', badgesOf(entry));
  return link(placeOf(entry), 'row', statusIcon(signOf(entry)), name, detail && h('bdi', 'detail', detail));
}

/** Opens the next or previous listed scenario of a kind. @param {1 | -1} by @param {(entry: Entry) => unknown} [fits] */
function stepThroughList(by, fits = () => true) {
  const at = listed.findIndex(entry => entry.ref === route.scenario);
  const entry = by > 0 ? listed.slice(at + 1).find(fits) : listed.slice(0, Math.max(at, 0)).findLast(fits);
  if (!entry) return announce('There is no further scenario.');
  const inList = byId('list').contains(document.activeElement);
  go(placeOf(entry));
  if (inList) listRows[listed.indexOf(entry)].focus();
}
