// Builds elements. Every string becomes a text node here, so nothing from a spec or a page is ever read as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/** Control characters other than tabs and line breaks, and those that reorder the text after them. */
const UNSEEN = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

/** The text with such characters spelled out. @param {string} text */
function legible(text) {
  const spell = (/** @type {string} */ letter) => `‹U+${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`;
  return text.replaceAll('\r\n', '\n').replace(UNSEEN, spell);
}

/** Replaces an element's children. Only text and nodes count, so `list.length && …` is safe. @param {Element} parent @param {Content[]} content */
function fill(parent, ...content) {
  const fragment = new DocumentFragment();
  for (const leaf of content.flat(2)) {
    if (typeof leaf === 'string') fragment.append(legible(leaf));
    else if (leaf instanceof Node) fragment.append(leaf);
  }
  parent.replaceChildren(fragment);
}

/**
 * Makes an element. A function among the attributes listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes or just the classes
 * @param {Content[]} content
 */
function h(tag, attributes = '', ...content) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes || undefined } : attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : legible(String(value)));
  }
  if (content.length) fill(element, ...content);
  return element;
}

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

const ICONS = new Map(
  [.../** @type {HTMLTemplateElement} */ (byId('icons')).content.children].map(svg => [svg.getAttribute('data-name'), svg]),
);

/** A picture with no meaning of its own, unless it is given a label. @param {string} name @param {string} [label] */
function icon(name, label) {
  const svg = /** @type {SVGElement} */ (ICONS.get(name)?.cloneNode(true));
  svg.classList.add('icon', name);
  svg.setAttribute(label ? 'role' : 'aria-hidden', label ? 'img' : 'true');
  if (label) svg.setAttribute('aria-label', label);
  return svg;
}

/** @param {string} tone @param {string} text */
const badge = (tone, text) => h('span', `badge ${tone}`, text);

/** @param {string} label @param {string} name of its icon @param {() => void} click */
const toolButton = (label, name, click) => h('button', { class: 'tool', type: 'button', 'aria-label': label, title: label, click }, icon(name));

/** Terms with their values; those without one are left out. @param {string} classes @param {[string, Content][]} pairs */
function terms(classes, pairs) {
  const given = pairs.filter(([, value]) => value);
  return given.length > 0 && h('dl', classes, given.map(([term, value]) => h('div', '', h('dt', '', term), h('dd', '', value))));
}

/** @param {string} classes @param {string[]} headings @param {Content[][]} rows */
function table(classes, headings, rows) {
  const head = h('thead', '', h('tr', '', headings.map(heading => h('th', { scope: 'col' }, heading))));
  return h('table', classes, head, h('tbody', '', rows.map(cells => h('tr', '', cells.map(cell => h('td', '', cell))))));
}

/**
 * A list that starts with its first few items, and a button for the rest.
 * @template T @param {string} classes @param {T[]} items @param {number} few @param {(item: T) => Content} draw
 */
function shortList(classes, items, few, draw) {
  const rows = (/** @type {T[]} */ part) => part.map(item => h('li', '', draw(item)));
  if (items.length <= few + 1) return h('ul', classes, rows(items));
  const click = () => {
    const rest = rows(items.slice(few));
    more.replaceWith(...rest);
    rest[0].querySelector('a')?.focus();
  };
  const more = h('li', 'more', h('button', { class: 'plain', type: 'button', click }, `Show ${number(items.length - few)} more`));
  return h('ul', classes, rows(items.slice(0, few)), more);
}

/** Marks one item of a group as the current one, and makes it the group's only stop for Tab. @param {HTMLElement[]} items @param {HTMLElement} [current] */
function setCurrent(items, current) {
  for (const item of items) {
    item.ariaCurrent = item === current ? 'true' : null;
    item.tabIndex = item === (current ?? items[0]) ? 0 : -1;
  }
}

/** The item that an arrow, Home or End leads to from the focused one. @param {KeyboardEvent} event @param {HTMLElement[]} items */
function arrowTarget(event, items) {
  const at = items.findIndex(item => item === event.target);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key];
  if (at < 0 || to === undefined || event.altKey || event.metaKey) return undefined;
  event.preventDefault();
  return items[to];
}

/** Tells a screen reader. @param {string} text */
const announce = text => fill(byId('said'), text);
