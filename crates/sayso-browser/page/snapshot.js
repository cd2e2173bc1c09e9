// Records what is drawn, as facts with no interpretation. The format is `sayso_core::snapshot`.
/* global labelIndex, numberOf, drawnChildren, isWithin, elementAt, focusedElement, listensForClicks, noteRead */
/* exported snapshot */

const UNSEEN = 1, INLINE = 2, POINTER = 4, LISTENS = 8, CHECKED = 16, DISABLED = 32, FOCUSED = 64, EDITABLE = 128;
const FIXED = 256, ABSOLUTE = 512, BOLD = 1024, RED = 2048, FILLED = 4096, BORDERED = 8192, STRUCK = 16384;
const BROKEN = 32768, COVERED = 65536;

const SKIPPED = new Set(['script', 'style', 'template', 'noscript', 'head', 'datalist']);
const LEAVES = new Set(['svg', 'textarea', 'iframe', 'frame', 'canvas', 'video', 'audio', 'object']);
const KEPT = /^(id|class|role|type|name|title|alt|placeholder|tabindex|required|readonly|multiple|draggable|colspan|rowspan|autocomplete|open|inert|aria-.*|data-.*(tip|title|icon|label|placeholder|state|testid).*)$/;
const HIT_TESTS = 300;
/** A box that hides its overflow and is at least this tall is taken to have scroll bars of its own making. */
const PANE_HEIGHT = 100;

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Bounds
 * @typedef {{handle: {document: number, node: number}, parent: number, rect: number[], flags: number,
 *   tag?: string, text?: string, attributes?: Record<string, string>}} Entry
 * @typedef {object} Inherited What an element hands down to its children.
 * @property {number} parent
 * @property {boolean} faded
 * @property {boolean} textless
 * @property {string} cursor
 * @property {Bounds} clip where its children can be seen, scrolling allowed
 * @property {Bounds} positionedClip the same for children that are positioned absolutely
 */

/** @param {DOMRect} box */
const rounded = box => [box.x, box.y, box.width, box.height].map(length => Math.round(length * 10) / 10);

/** @param {Bounds} box @param {Bounds} clip */
const isOutside = (box, clip) =>
  box.right <= clip.left || box.left >= clip.right || box.bottom <= clip.top || box.top >= clip.bottom;

/** @param {string} colour */
const isClear = colour => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);

/** @param {string} colour */
function isRed(colour) {
  const [red, green, blue] = /^rgba?\((\d+), (\d+), (\d+)/.exec(colour)?.slice(1).map(Number) ?? [0, 0, 0];
  return red > 110 && green < red * 0.5 && blue < red * 0.6;
}

/** @param {string | null | undefined} text */
const folded = text => (text ?? '').replace(/\s+/g, ' ').trim();

/** The elements that an attribute such as `aria-labelledby` points to. @param {Element} element @param {string} name */
function referred(element, name) {
  const root = /** @type {Document} */ (element.getRootNode());
  return element.getAttribute(name)?.split(/\s+/).flatMap(id => root.getElementById(id) ?? []) ?? [];
}

/** A label's words, without those of any control inside it. @param {Node} node @returns {string} */
function labelText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (node.matches('select, textarea, script, style')) return ' ';
  const text = [...node.childNodes].map(labelText).join('');
  return getComputedStyle(node).display === 'inline' ? text : ` ${text} `;
}

/** @param {Element} element @param {Record<string, string>} attributes */
function addFieldFacts(element, attributes) {
  if (element instanceof HTMLSelectElement) {
    attributes[':value'] = [...element.selectedOptions].map(option => option.label).join(', ');
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const files = element instanceof HTMLInputElement && element.files;
    const value = files ? [...files].map(file => file.name).join(', ') : element.value;
    attributes[':value'] = element.type === 'password' ? '•'.repeat(value.length) : value;
  } else {
    return;
  }
  if (element.matches(':user-invalid') && !element.form?.noValidate) attributes[':validation'] = element.validationMessage;
}

/** Whatever is drawn for an element that has no text: generated content or a picture.
 * @param {Element} element @param {CSSStyleDeclaration} style */
function glyphOf(element, style) {
  if (element instanceof HTMLImageElement) return element.src.startsWith('data:') ? '' : element.src;
  if (element instanceof SVGSVGElement) {
    const use = element.querySelector('use');
    return use?.getAttribute('href') ?? use?.getAttribute('xlink:href') ?? '';
  }
  if (element.firstChild && !element.matches('a, button')) return '';
  const generated = ['::before', '::after'].map(part => /^"(.+)"$/.exec(getComputedStyle(element, part).content)?.[1]);
  return generated.find(Boolean) ?? /^url\("(?!data:)(.*?)"\)/.exec(style.backgroundImage)?.[1] ?? '';
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {string[]} selectors
 * @param {(element: Element) => Element[]} labelsOf */
function attributesOf(element, style, selectors, labelsOf) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of element.getAttributeNames()) {
    if (KEPT.test(name)) attributes[name] = (element.getAttribute(name) ?? '').slice(0, 400);
  }
  /** @param {string} name @param {string} value */
  const add = (name, value) => { if (value) attributes[name] = value; };
  if (element instanceof HTMLAnchorElement && element.hasAttribute('href')) attributes.href = element.href.slice(0, 2000);
  const named = referred(element, 'aria-labelledby').filter(label => label !== element);
  const labels = named.length ? named : labelsOf(element);
  add(':label', folded(labels.map(labelText).join(' ')));
  add(':labels', labels.map(numberOf).join(' '));
  add(':description', [...referred(element, 'aria-describedby'), ...referred(element, 'aria-errormessage')].map(numberOf).join(' '));
  add(':controls', [...referred(element, 'aria-controls'), ...referred(element, 'aria-owns')].map(numberOf).join(' '));
  add(':glyph', glyphOf(element, style).slice(-200));
  add(':css', selectors.filter(selector => element.matches(selector)).join('\n'));
  if (element instanceof SVGSVGElement) add('title', folded(element.querySelector('title')?.textContent));
  if ([...element.childNodes].some(child => child instanceof Text)) add(':font', String(Math.round(parseFloat(style.fontSize))));
  const scrolls = element === document.documentElement || /auto|scroll/.test(style.overflowY);
  const scroller = element === document.documentElement ? document.scrollingElement ?? element : element;
  if (scrolls && scroller.scrollHeight > scroller.clientHeight + 1) {
    add(':scroll', `${Math.round(scroller.scrollTop)} ${scroller.clientHeight} ${scroller.scrollHeight}`);
  }
  addFieldFacts(element, attributes);
  return attributes;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Inherited} inherited */
function flagsOf(element, style, inherited) {
  const input = /** @type {HTMLInputElement} */ (element);
  const bordered = style.boxShadow !== 'none' || (style.borderLeftWidth !== '0px' && style.borderTopWidth !== '0px' && !isClear(style.borderTopColor));
  return (/^(inline|contents|ruby)/.test(style.display) ? INLINE : 0)
    | (/pointer|grab|move/.test(style.cursor) && style.cursor !== inherited.cursor ? POINTER : 0)
    | (listensForClicks(element) ? LISTENS : 0)
    | (input.checked === true ? CHECKED : 0)
    | (element.matches(':disabled') ? DISABLED : 0)
    | (input.isContentEditable && !element.parentElement?.isContentEditable ? EDITABLE : 0)
    | (style.position === 'fixed' ? FIXED : 0)
    | (style.position === 'absolute' ? ABSOLUTE : 0)
    | (Number(style.fontWeight) >= 600 ? BOLD : 0)
    | (isRed(style.color) ? RED : 0)
    | (isClear(style.backgroundColor) ? 0 : FILLED)
    | (bordered ? BORDERED : 0)
    | (style.textDecorationLine.includes('line-through') ? STRUCK : 0)
    | (element instanceof HTMLImageElement && element.complete && !element.naturalWidth && element.src ? BROKEN : 0);
}

/** Where an element's children can be seen. What can be scrolled to counts as seen.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {DOMRect} box @param {Bounds} outer @returns {Bounds} */
function clipOf(element, style, box, outer) {
  const nowhere = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  if (/^rect\([01]px, [01]px, [01]px, [01]px\)/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)) return nowhere;
  const isRoot = element === document.body || element === document.documentElement;
  if (style.overflow === 'visible' || /^(inline|contents)$/.test(style.display)) return outer;
  if (!isRoot && (box.width <= 1 || box.height <= 1 || isOutside(box, outer))) return nowhere;
  const across = isRoot || style.overflowX === 'visible' || /auto|scroll/.test(style.overflowX);
  const down = isRoot || style.overflowY === 'visible' || /auto|scroll/.test(style.overflowY) || box.height >= PANE_HEIGHT;
  return {
    left: across ? Math.min(outer.left, box.left - element.scrollWidth * Number(element.scrollLeft !== 0)) : Math.max(outer.left, box.left),
    right: across ? Infinity : Math.min(outer.right, box.right),
    top: down ? Math.min(outer.top, box.top - element.scrollTop) : Math.max(outer.top, box.top),
    bottom: down ? Infinity : Math.min(outer.bottom, box.bottom),
  };
}

/**
 * @param {number} documentNumber
 * @param {string[]} selectors
 * @param {number} limit the most nodes to record
 * @returns {string} JSON
 */
function snapshot(documentNumber, selectors, limit) {
  const badSelector = selectors.find(selector => !CSS.supports(`selector(:is(${selector}))`));
  if (badSelector !== undefined) return JSON.stringify({ badSelector });
  /** @type {Entry[]} */
  const nodes = [];
  const range = document.createRange();
  const focused = focusedElement();
  const labelsOf = labelIndex();
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  let hitTests = 0;
  let spaceOwed = false;

  /** @param {Node} node @param {number} parent @param {DOMRect} box @param {number} flags @param {Partial<Entry>} rest */
  const record = (node, parent, box, flags, rest) =>
    nodes.push({ handle: { document: documentNumber, node: numberOf(node) }, parent, rect: rounded(box), flags, ...rest }) - 1;

  /** Frameworks split a sentence into a node for each value, and it is read as one.
   * @param {Text[]} run @param {Inherited} inherited */
  function visitText(run, inherited) {
    if (!run.length) return;
    const [node, last] = [run[0], run[run.length - 1]];
    const text = run.map(part => part.data).join('').replace(/[\u200b\ufeff]/g, '').replace(/\s+/g, ' ');
    if (!text.trim()) {
      spaceOwed ||= Boolean(text);
      return;
    }
    range.setStart(node, 0);
    range.setEnd(last, last.length);
    const box = range.getBoundingClientRect();
    const unseen = inherited.faded || inherited.textless || !box.width || !box.height || isOutside(box, inherited.clip);
    record(run.find(part => part.data.trim()) ?? node, inherited.parent, box, INLINE | (unseen ? UNSEEN : 0), { text: (spaceOwed ? ` ${text.trimStart()}` : text).toWellFormed() });
    spaceOwed = false;
  }

  /** @param {Element} element @param {DOMRect} box */
  function isCovered(element, box) {
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight || hitTests++ > HIT_TESTS) return false;
    const hit = elementAt(x, y);
    return Boolean(hit && !isWithin(hit, element) && !isWithin(element, hit));
  }

  /** @param {Element} element @param {Inherited} inherited */
  function visit(element, inherited) {
    const tag = element.localName;
    if (SKIPPED.has(tag) || nodes.length > limit) return;
    const style = getComputedStyle(element);
    // A file input, check box or radio button is often hidden behind a label that stands for it.
    if (style.display === 'none' && !element.matches('input[type=file], input[type=checkbox], input[type=radio]')) return;
    const box = element.getBoundingClientRect();
    const outer = style.position === 'fixed' ? screen : style.position === 'absolute' ? inherited.positionedClip : inherited.clip;
    const clip = clipOf(element, style, box, outer);
    const faded = inherited.faded || Number(style.opacity) < 0.05;
    const hidden = style.visibility !== 'visible' || style.display === 'none';
    const unseen = faded || hidden || clip.left > clip.right || (box.width > 0 && box.height > 0 && isOutside(box, outer));
    let flags = flagsOf(element, style, inherited) | (unseen ? UNSEEN : 0) | (element === focused ? FOCUSED : 0);
    if (!unseen && (flags & POINTER || element.matches('a, button, input, select, textarea')) && isCovered(element, box)) flags |= COVERED;
    const parent = record(element, inherited.parent, box, flags, { tag, attributes: attributesOf(element, style, selectors, labelsOf) });

    if (element instanceof HTMLSelectElement) {
      for (const option of element.options) {
        const state = (option.selected ? CHECKED : 0) | (option.matches(':disabled') ? DISABLED : 0);
        if (!option.hidden) record(option, parent, box, UNSEEN | state, { tag: 'option', attributes: { ':label': folded(option.label) } });
      }
      return;
    }
    if (LEAVES.has(tag) || style.contentVisibility === 'hidden') return;
    const positioned = style.position !== 'static' || style.transform !== 'none';
    /** @type {Inherited} */
    const handed = {
      parent, faded, clip, cursor: style.cursor,
      textless: hidden || (isClear(style.color) && style.backgroundClip !== 'text'),
      positionedClip: positioned ? clip : inherited.positionedClip,
    };
    /** @type {Text[]} */
    const run = [];
    for (const child of drawnChildren(element)) {
      if (child instanceof Text) run.push(child);
      if (!(child instanceof Element)) continue;
      visitText(run.splice(0), handed);
      visit(child, handed);
    }
    visitText(run, handed);
  }

  const page = { left: document.dir === 'rtl' ? -Infinity : -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
  const root = document.documentElement;
  if (root) visit(root, { parent: 0, faded: false, textless: false, cursor: '', clip: page, positionedClip: page });
  noteRead();
  const facts = { url: location.href, title: document.title, lang: root?.lang ?? '', viewport: [0, 0, innerWidth, innerHeight], nodes };
  return JSON.stringify({ snapshot: facts }).replace(/(?<=(?:^|[^\\])(?:\\\\)*)\\ud[89a-f][0-9a-f]{2}/g, '\ufffd');
}
