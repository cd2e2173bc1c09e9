// The Review view: everything that a person can decide on, by kind, with what waits first.

const CARDS_AT_ONCE = 25;

/** @typedef {{ name: string, waits: boolean, draw: () => HTMLElement }} Task */

/** @template T @param {T[]} items @param {(item: T) => string} nameOf @param {(item: T) => unknown} waits @param {(item: T) => HTMLElement} draw @returns {Task[]} */
const tasksOf = (items, nameOf, waits, draw) => items.map(item => ({ name: nameOf(item), waits: Boolean(waits(item)), draw: () => draw(item) }));

/** @param {Verdict} verdict */
const casesWith = verdict => queue.cases.filter(item => scenarioOf(item)?.verdict === verdict);

/** It waits until it is decided, and then for each reviewer who has not voted. @param {CaseItem} item */
const needsVote = ({ triage }) => !triage?.majority || (identityOf(nameBox.value) && !ownOf(triage.votes.filter(one => !one.stale)));

/** By the route's `tab`. @type {Record<string, { name: string, about: string, none: string, tasks: () => Task[] }>} */
const KINDS = {
  defects: {
    name: 'Defects',
    about: 'Failures of this run, and findings of exploration. Most votes decide, and a tie does not. No vote changes a verdict.',
    none: 'Nothing has failed.',
    tasks: () => tasksOf(casesWith('fail'), item => item.key + Boolean(item.finding), needsVote, defectCard),
  },
  manual: {
    name: 'Manual',
    about: 'Manual cases, and scenarios that sayso could not decide. Your result is shown as your word, and changes no verdict.',
    none: 'Every scenario was decided by checks.',
    tasks: () => tasksOf(casesWith('inconclusive'), item => item.key, item => !byHand(scenarioOf(item)), manualCard),
  },
  rules: {
    name: 'Rules',
    about: 'Rules drafted from requirements. The app is held to those that are stated or approved.',
    none: 'No rules have been drafted.',
    tasks: () => tasksOf(queue.rules, item => item.rule.id, ({ rule }) => !isBinding(rule) && rule.status !== 'rejected', ruleCard),
  },
  plans: {
    name: 'Plans',
    about: 'Steps that a model wrote, repairs on offer, and checks that have changed since they were approved.',
    none: 'No entry of a plan waits for review.',
    tasks: () => tasksOf(queue.plans, item => item.file, () => true, planCard),
  },
  wordings: {
    name: 'Wordings',
    about: 'Does what the page said mean what was expected? If a part of it varies, such as a number, leave that out before you approve.',
    none: 'No message of this run was in doubt.',
    tasks: () => tasksOf(queue.wordings, item => `${item.message} ${item.wording}`, item => !item.approved && !item.rejected_by.length, wordingCard),
  },
};

/** @param {{ tasks: () => Task[] }} kind */
const waitingOf = kind => kind.tasks().filter(task => task.waits).length;

const firstKind = Object.keys(KINDS).find(tab => waitingOf(KINDS[tab])) ?? 'defects';
/** A card keeps its place when it has been decided on. */
const waitedAtFirst = new Set(Object.entries(KINDS).flatMap(([tab, kind]) => kind.tasks().filter(task => task.waits).map(task => `${tab} ${task.name}`)));
const reviewPane = h('div', 'overview review');
let [drawnKind, cardsShown] = ['', CARDS_AT_ONCE];

const kindInRoute = () => (Object.hasOwn(KINDS, route.tab) ? route.tab : firstKind);

function reviewView() {
  const tab = kindInRoute();
  if (tab !== drawnKind) [drawnKind, cardsShown] = [tab, CARDS_AT_ONCE];
  const rank = (/** @type {Task} */ task) => Number(!waitedAtFirst.has(`${tab} ${task.name}`));
  const tasks = KINDS[tab].tasks().sort((a, b) => rank(a) - rank(b));
  const links = Object.entries(KINDS).map(([name, kind]) => {
    const waiting = waitingOf(kind);
    const anchor = link({ ...NO_PLACE, view: 'review', tab: name }, '', kind.name, ' ', waiting && badge('warning', number(waiting)));
    return Object.assign(anchor, { ariaCurrent: name === tab ? 'true' : null });
  });
  const more = () => {
    cardsShown += CARDS_AT_ONCE;
    reviewView().querySelectorAll('article')[cardsShown - CARDS_AT_ONCE]?.focus();
  };
  fill(reviewPane,
    h('header', 'stack', h('h1', '', 'Review'), h('nav', { class: 'kinds', 'aria-label': 'Kinds of decision' }, links), h('p', 'muted', KINDS[tab].about)),
    queue.problems.map(problem => h('div', 'notice warning', icon('warning'), told(problem))),
    h('div', 'stack cards', tasks.slice(0, cardsShown).map(task => task.draw()), !tasks.length && !queue.problems.length && h('p', 'card empty', KINDS[tab].none)),
    tasks.length > cardsShown && h('p', '', h('button', { class: 'plain', type: 'button', click: more }, `Show more (${number(tasks.length - cardsShown)} left)`)),
  );
  return reviewPane;
}

function updateReview() {
  if (kindInRoute() === drawnKind) return;
  /** @type {HTMLElement | null} */ (reviewView().querySelector('.kinds [aria-current]'))?.focus();
}

function showWaiting() {
  const waiting = Object.values(KINDS).reduce((all, kind) => all + waitingOf(kind), 0);
  fill(/** @type {Element} */ (viewLinks.get('review')), 'Review', waiting && [' ', badge('warning', number(waiting))]);
}

/** Moves the focus to the next or previous card. @param {1 | -1} by */
function stepThroughCards(by) {
  const cards = [...reviewPane.querySelectorAll('article')];
  if (openView === 'review') cards[cards.findIndex(card => card.contains(document.activeElement)) + by]?.focus();
}
