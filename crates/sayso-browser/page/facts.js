// Reads the facts of one element: those that follow from its style, and its attributes.
/* global numberOf */
/* exported UNSEEN, INLINE, POINTER, LISTENS, CHECKED, DISABLED, FOCUSED, ABSOLUTE, FIXED, BROKEN, COVERED, folded, lookOf,
   ownAttributes, addRelations, addScroll, addFieldFacts, remembered */

const UNSEEN = 1, INLINE = 2, POINTER = 4, LISTENS = 8, CHECKED = 16, DISABLED = 32, FOCUSED = 64, EDITABLE = 128;
const FIXED = 256, ABSOLUTE = 512, BOLD = 1024, RED = 2048, FILLED = 4096, BORDERED = 8192, STRUCK = 16384;
const BROKEN = 32768, COVERED = 65536;

const KEPT = /^(id|class|role|type|name|title|alt|placeholder|tabindex|required|readonly|multiple|draggable|colspan|rowspan|autocomplete|open|inert|aria-.*|data-.*(tip|title|icon|label|placeholder|state|testid).*)$/;
const CAN_BE_DISABLED = /^(button|input|select|textarea|fieldset|optgroup|option)$|-/;

/**
 * @typedef {ReturnType<typeof lookOf>} Look
 * @typedef {string[]} Attributes names and values in turn; of two with one name, the later counts
 */

/** A page has few distinct values of a style, so each is interpreted once.
 * @template T @param {(value: string) => T} interpret @returns {(value: string) => T} */
function remembered(interpret) {
  const known = new Map();
  return value => {
    let meaning = known.get(value);
    if (meaning === undefined) {
      if (known.size > 2000) known.clear();
      known.set(value, meaning = interpret(value));
    }
    return meaning;
  };
}

const isClear = remembered(colour => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour));
const isInline = remembered(display => /^(inline|contents|ruby)/.test(display));
const isKept = remembered(name => KEPT.test(name));
const canBeDisabled = remembered(tag => CAN_BE_DISABLED.test(tag));
const isRed = remembered(colour => {
  const [red, green, blue] = /^rgba?\((\d+), (\d+), (\d+)/.exec(colour)?.slice(1).map(Number) ?? [0, 0, 0];
  const isOrange = green - blue > (red - blue) * 0.23;
  return red > 110 && green < red * 0.5 && blue < red * 0.6 && !isOrange;
});

/** @param {string | null | undefined} text */
const folded = text => (text ?? '').replace(/\s+/g, ' ').trim();

/**
 * What follows from an element's style and markup alone. To read a property is slow, so each is read once at most.
 * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {string} display
 * @param {string} outerCursor
 */
function lookOf(element, tag, style, display, outerCursor) {
  const { position, cursor, color, clip, clipPath, overflow } = style;
  const bordered = style.boxShadow !== 'none' || (style.borderLeftWidth !== '0px' && style.borderTopWidth !== '0px' && !isClear(style.borderTopColor));
  const hidden = style.visibility !== 'visible' || display === 'none';
  const overflowY = overflow === 'visible' ? overflow : style.overflowY;
  return {
    flags: (isInline(display) ? INLINE : 0)
      | (cursor !== outerCursor && /pointer|grab|move/.test(cursor) ? POINTER : 0)
      | (canBeDisabled(tag) && element.matches(':disabled') ? DISABLED : 0)
      | (/** @type {HTMLElement} */ (element).isContentEditable && !element.parentElement?.isContentEditable ? EDITABLE : 0)
      | (position === 'fixed' ? FIXED : 0)
      | (position === 'absolute' ? ABSOLUTE : 0)
      | (Number(style.fontWeight) >= 600 ? BOLD : 0)
      | (isRed(color) ? RED : 0)
      | (isClear(style.backgroundColor) ? 0 : FILLED)
      | (bordered ? BORDERED : 0)
      | (style.textDecorationLine.includes('line-through') ? STRUCK : 0),
    cursor,
    hidden,
    faded: Number(style.opacity) < 0.05,
    textless: hidden || (isClear(color) && style.backgroundClip !== 'text'),
    isStatic: position === 'static',
    clipsAll: (clip !== 'auto' && /^rect\([01]px, [01]px, [01]px, [01]px\)/.test(clip)) || (clipPath !== 'none' && /^inset\((50|100)%/.test(clipPath)),
    clipsOverflow: overflow !== 'visible' && display !== 'inline' && display !== 'contents',
    overflowX: overflow === 'visible' ? overflow : style.overflowX,
    overflowY,
    scrolls: overflowY === 'auto' || overflowY === 'scroll',
  };
}

/** @param {Attributes} attributes @param {string} name @param {string} value */
function addUnlessEmpty(attributes, name, value) {
  if (value) attributes.push(name, value);
}

/** Whatever is drawn for an element that has no text: generated content or a picture.
 * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style */
function glyphOf(element, tag, style) {
  if (tag === 'img' && element instanceof HTMLImageElement) return element.src.startsWith('data:') ? '' : element.src;
  if (tag === 'svg' && element instanceof SVGSVGElement) {
    const use = element.querySelector('use');
    return use?.getAttribute('href') ?? use?.getAttribute('xlink:href') ?? '';
  }
  if (tag !== 'a' && tag !== 'button' && element.firstChild) return '';
  /** @param {string} part */
  const generated = part => /^"(.+)"$/.exec(getComputedStyle(element, part).content)?.[1];
  return generated('::before') ?? generated('::after') ?? /^url\("(?!data:)(.*?)"\)/.exec(style.backgroundImage)?.[1] ?? '';
}

/** The attributes that depend on no other element. @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style */
function ownAttributes(element, tag, style) {
  /** @type {Attributes} */
  const attributes = [];
  if (element.hasAttributes()) {
    for (const name of element.getAttributeNames()) {
      if (isKept(name)) attributes.push(name, (element.getAttribute(name) ?? '').slice(0, 400));
    }
  }
  if (tag === 'a' && element instanceof HTMLAnchorElement && element.hasAttribute('href')) attributes.push('href', element.href.slice(0, 2000));
  addUnlessEmpty(attributes, ':glyph', glyphOf(element, tag, style).slice(-200));
  if (tag === 'svg' && element instanceof SVGSVGElement) addUnlessEmpty(attributes, 'title', folded(element.querySelector('title')?.textContent));
  let child = element.firstChild;
  while (child && !(child instanceof Text)) child = child.nextSibling;
  if (child) attributes.push(':font', String(Math.round(parseFloat(style.fontSize))));
  return attributes;
}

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

/** @param {Element} element @param {Attributes} attributes @param {Element[]} ownLabels
 * @param {boolean} refers whether it has an attribute that points to other elements */
function addRelations(element, attributes, ownLabels, refers) {
  const named = refers ? referred(element, 'aria-labelledby').filter(label => label !== element) : [];
  const labels = named.length ? named : ownLabels;
  if (labels.length) {
    addUnlessEmpty(attributes, ':label', folded(labels.map(labelText).join(' ')));
    attributes.push(':labels', labels.map(numberOf).join(' '));
  }
  if (!refers) return;
  /** @param {string[]} names */
  const numbers = (...names) => names.flatMap(name => referred(element, name)).map(numberOf).join(' ');
  addUnlessEmpty(attributes, ':description', numbers('aria-describedby', 'aria-errormessage'));
  addUnlessEmpty(attributes, ':controls', numbers('aria-controls', 'aria-owns'));
}

/** @param {Element} scroller @param {Attributes} attributes */
function addScroll(scroller, attributes) {
  const { scrollHeight, clientHeight } = scroller;
  if (scrollHeight > clientHeight + 1) attributes.push(':scroll', `${Math.round(scroller.scrollTop)} ${clientHeight} ${scrollHeight}`);
}

/** @param {Element} element @param {Attributes} attributes @returns {number} the length of its value */
function addFieldFacts(element, attributes) {
  let value;
  if (element instanceof HTMLSelectElement) {
    value = [...element.selectedOptions].map(option => option.label).join(', ');
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const files = element instanceof HTMLInputElement && element.files;
    value = files ? [...files].map(file => file.name).join(', ') : element.value;
    if (element.type === 'password') value = '•'.repeat(value.length);
  } else {
    return 0;
  }
  attributes.push(':value', value);
  if (element.matches(':user-invalid') && !element.form?.noValidate) attributes.push(':validation', element.validationMessage);
  return value.length;
}
