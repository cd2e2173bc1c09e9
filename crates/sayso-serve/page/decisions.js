// Sending a decision, and showing the queue as it is afterwards.

let { queue } = served;
/** The overview and the sign-off page were worked out from what the page was first given. */
let isOutdated = false;
let isDeciding = false;
/** What has been typed and not sent, by the card that it is in. @type {Map<string, string>} */
const drafts = new Map();

const nameBox = h('input', { id: 'reviewer', type: 'text', 'aria-label': 'Your name', placeholder: 'Your name', maxlength: 60, autocomplete: 'name' });
nameBox.value = recall('reviewer') ?? '';

/** Names are the same if their letters and digits are, as on the server. @param {string} name */
const identityOf = name => name.toLowerCase().match(/[\p{Alphabetic}\p{N}]+/gu)?.join('-');

/** @template {{ by: string }} T @param {T[]} [statements] */
const ownOf = statements => statements?.find(one => identityOf(one.by) === identityOf(nameBox.value));

/** A field whose text outlasts redrawing. @param {string} card @param {string} label @param {string} [initial] */
function draftField(card, label, initial = '') {
  const input = () => (field.value === initial ? drafts.delete(card) : drafts.set(card, field.value));
  const field = h('input', { type: 'text', 'aria-label': label, placeholder: label, maxlength: 2000, autocomplete: 'off', input });
  field.value = drafts.get(card) ?? initial;
  return field;
}

/**
 * A button that decides. The second click of a double click would fall on whatever has moved under the pointer.
 * @param {string} label @param {() => void} send @param {Attributes} [more]
 */
function decisionButton(label, send, more) {
  return h('button', { type: 'button', ...more, click: (/** @type {MouseEvent} */ event) => event.detail < 2 && send() }, label);
}

/**
 * @param {string} card the name of the card that it is made in
 * @param {{ kind: 'rule' | 'plan' | 'wording' | 'vote' | 'result', id: string, choice: unknown, note?: string }} decision
 * @param {string} [effect] what the person should know once it is saved
 */
async function decide(card, decision, effect) {
  const isSigned = decision.kind === 'vote' || decision.kind === 'result' || decision.choice === null;
  if (isSigned && !identityOf(nameBox.value)) {
    tell('warning', 'enter your name first\nit is saved with what you say');
    return nameBox.focus();
  }
  if (isDeciding) return;
  isDeciding = true;
  const reply = await post('decide', { ...decision, reviewer: nameBox.value });
  isDeciding = false;
  if (reply.error) tell('warning', reply.error);
  else {
    drafts.delete(card);
    tell('note', [`saved in \`${reply.file}\``, effect].filter(Boolean).join('\n'));
  }
  if (reply.queue && reply.queue.revision !== queue.revision) offerNewerRun(reply.error);
  else if (reply.queue) takeQueue(reply.queue, card);
}

/** @param {Queue} latest @param {string} card */
function takeQueue(latest, card) {
  queue = latest;
  isOutdated = true;
  const cases = new Map(queue.cases.filter(item => !item.finding).map(item => [item.key, item]));
  for (const entry of entries) {
    const item = cases.get(entry.key);
    Object.assign(entry, { manual: item?.manual.length ? item.manual : undefined, triage: item?.triage ?? undefined });
  }
  haystacks.clear();
  const cards = () => [.../** @type {NodeListOf<HTMLElement>} */ (byId('main').querySelectorAll('[data-card]'))];
  const at = cards().findIndex(one => one.dataset.card === card);
  redraw();
  // The focus goes to a card and not to a button, so that a held key decides nothing more.
  (cards().find(one => one.dataset.card === card) ?? cards()[at] ?? cards().at(-1) ?? byId('main')).focus({ preventScroll: true });
}

function redraw() {
  const [pane, page, list] = [byId('main').scrollTop, scrollY, byId('list').scrollTop];
  keptViews.delete('review');
  [openView, listedFor] = ['', ''];
  show();
  showWaiting();
  [byId('main').scrollTop, byId('list').scrollTop] = [pane, list];
  scrollTo(0, page);
}
