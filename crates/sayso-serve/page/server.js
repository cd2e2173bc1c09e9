// Talking to the server, and telling the person what came of it. Addresses are relative, so they carry the token.

const served = /** @type {Served} */ (embedded.served);
const GONE = 'the server does not answer\nstart `sayso report --serve` again, and open its new address';

const toast = h('div', { id: 'toast', role: 'status' });

/** A message of the server. Its first line says what happened, and the rest what would help. @param {string} message */
function told(message) {
  const [first, ...rest] = message.split('\n');
  const more = rest.length > 1 ? h('pre', '', rest.join('\n')) : rest.length && h('p', '', prose(rest[0]));
  return h('div', '', h('p', '', h('strong', '', prose(first))), more);
}

/** Shows a message until the next one, or until it is dismissed. @param {string} sign @param {string} message @param {Leaf} [action] */
function tell(sign, message, action) {
  const dismiss = h('button', { type: 'button', class: 'plain', click: () => fill(toast) }, 'Dismiss');
  fill(toast, h('div', `notice card ${sign}`, icon(sign), told(message), action, dismiss));
}

/** @param {string} path @param {object} body @returns {Promise<Reply>} */
async function post(path, body) {
  try {
    const response = await fetch(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    return isJson ? await response.json() : { error: await response.text() };
  } catch {
    return { error: GONE };
  }
}
