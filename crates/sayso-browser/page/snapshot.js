// Records what is drawn, as facts with no interpretation. They become a `sayso_core::snapshot`.
// Boxes, visibility, fields, labels, listeners, focus and scrolling are read every time. An element's style, attributes
// and children are kept from the snapshot before, unless `changes.js` says that they may have changed.
/* global labelIndex, numberOf, drawnChildren, isWithin, elementAt, focusedElement, listensForClicks, noteRead, shadowOf,
   takeChanges, contentOf, Wire, UNSEEN, INLINE, POINTER, LISTENS, CHECKED, DISABLED, FOCUSED, ABSOLUTE, FIXED, BROKEN,
   COVERED, folded, lookOf, ownAttributes, addRelations, addScroll, addFieldFacts, remembered */
/* exported snapshot */

const SKIPPED = new Set(['script', 'style', 'template', 'noscript', 'head', 'datalist']);
const REFERRING = new Set(['aria-labelledby', 'aria-describedby', 'aria-errormessage', 'aria-controls', 'aria-owns']);
const HIT_TESTS = 300;
/** A box that hides its overflow and is at least this tall is taken to have scroll bars of its own making. */
const PANE_HEIGHT = 100;
const NOWHERE = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
const VISIBLE = { opacityProperty: true, visibilityProperty: true };

const kindOf = remembered(tag => ({
  isLeaf: /^(svg|textarea|iframe|frame|canvas|video|audio|object)$/.test(tag),
  isControl: /^(a|button|input|select|textarea)$/.test(tag),
  isField: /^(input|select|textarea)$/.test(tag),
  takesLabels: /^(button|input|select|textarea|meter|output|progress)$|-/.test(tag),
  /** The browser styles it, or it has facts, by a state that no attribute shows. */
  isRestless: /^(input|select|textarea|option|optgroup|img|svg|video|audio|object|embed|marquee|math)$/.test(tag),
}));

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Bounds
 * @typedef {object} Inherited What an element hands down to its children.
 * @property {number} depth
 * @property {boolean} stale whether what is known of them is void
 * @property {boolean} faded
 * @property {boolean} textless
 * @property {string} cursor
 * @property {Bounds} clip where its children can be seen, scrolling allowed
 * @property {Bounds} positionedClip the same for children that are positioned absolutely
 * @typedef {object} Known What is known of an element that is displayed.
 * @property {number} number
 * @property {CSSStyleDeclaration} style
 * @property {Look} look
 * @property {Attributes} attributes
 * @property {string} content
 * @property {boolean} refers
 * @property {boolean} isContainer whether the styles inside it can depend on its size
 * @property {Child[]} children
 * @typedef {{element: Element, tag: string, kind: ReturnType<typeof kindOf>, visible: boolean, known: Known | undefined, isNew: boolean}} Branch
 * @typedef {{element: undefined, first: Text, last: Text, shown: Text, number: number, text: string, spaced: boolean, content: string}} Run
 *   Frameworks split a sentence into a node for each value, and it is read as one.
 * @typedef {Branch | Run | null} Child null is white space
 * @typedef {{nodes: number, depth: number, text: number}} Limits
 */

/** The latest snapshot, if the changes since are being followed. @type {{serial: number, root: Branch, wire: Wire} | undefined} */
let latest;
let serials = 0;

/** @param {Bounds} box @param {Bounds} clip */
const isOutside = (box, clip) =>
  box.right <= clip.left || box.left >= clip.right || box.bottom <= clip.top || box.top >= clip.bottom;

/** A box as plain numbers, which are quicker to read again. @param {DOMRect} rect */
function plainBox({ x, y, width, height }) {
  return { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height };
}

/** Where an element's children can be seen. What can be scrolled to counts as seen.
 * @param {Element} element @param {Look} look @param {ReturnType<typeof plainBox>} box @param {Bounds} outer @returns {Bounds} */
function clipOf(element, look, box, outer) {
  if (look.clipsAll) return NOWHERE;
  if (!look.clipsOverflow) return outer;
  const isRoot = element === document.body || element === document.documentElement;
  if (!isRoot && (box.width <= 1 || box.height <= 1 || isOutside(box, outer))) return NOWHERE;
  const across = isRoot || /visible|auto|scroll/.test(look.overflowX);
  const down = isRoot || look.overflowY === 'visible' || look.scrolls || box.height >= PANE_HEIGHT;
  return {
    left: across ? Math.min(outer.left, box.left - (element.scrollLeft ? element.scrollWidth : 0)) : Math.max(outer.left, box.left),
    right: across ? Infinity : Math.min(outer.right, box.right),
    top: down ? Math.min(outer.top, box.top - element.scrollTop) : Math.max(outer.top, box.top),
    bottom: down ? Infinity : Math.min(outer.bottom, box.bottom),
  };
}

/** @param {Element} element @param {string} tag @returns {Branch} */
const branchOf = (element, tag) => ({ element, tag, kind: kindOf(tag), visible: false, known: undefined, isNew: true });

/** @param {Element} element @param {Child[]} earlier those to keep if they are still there */
function childrenOf(element, earlier) {
  const kept = earlier.length ? new Map(earlier.map(child => [child?.element, child])) : undefined;
  /** @type {Child[]} */
  const children = [];
  /** @type {Text[]} */
  let run = [];
  const endRun = () => {
    const whole = run.length === 1 ? run[0].data : run.map(part => part.data).join('');
    const text = /[^\S ]| {2}|\u200b/.test(whole) ? whole.replace(/[\u200b\ufeff]/g, '').replace(/\s+/g, ' ') : whole;
    if (text === ' ') {
      children.push(null);
    } else if (text) {
      const shown = run.length === 1 ? run[0] : run.find(part => part.data.trim()) ?? run[0];
      children.push({ element: undefined, first: run[0], last: run[run.length - 1], shown, number: 0, text, spaced: false, content: '' });
    }
    run = [];
  };
  for (const child of drawnChildren(element)) {
    if (child instanceof Text) {
      run.push(child);
    } else if (child instanceof Element) {
      if (run.length) endRun();
      const tag = child.localName;
      if (!SKIPPED.has(tag)) children.push(kept?.get(child) ?? branchOf(child, tag));
    }
  }
  if (run.length) endRun();
  return children;
}

/** Reads all that can be kept of an element; nothing if it is not displayed.
 * @param {Branch} branch @param {string} outerCursor @param {Child[]} earlier @param {boolean} willBeKept @returns {Known | undefined} */
function learn({ element, tag, kind }, outerCursor, earlier, willBeKept) {
  const style = getComputedStyle(element);
  const { display } = style;
  // A file input, check box or radio button is often hidden behind a label that stands for it.
  if (display === 'none' && !(tag === 'input' && element.matches('[type=file], [type=checkbox], [type=radio]'))) return undefined;
  const attributes = ownAttributes(element, tag, style);
  const children = kind.isLeaf || tag === 'select' ? [] : childrenOf(element, earlier);
  return {
    number: numberOf(element),
    style,
    look: lookOf(element, tag, style, display, outerCursor),
    attributes,
    content: contentOf([tag, '', ...attributes]),
    refers: attributes.some(name => REFERRING.has(name)),
    isContainer: willBeKept && style.containerType !== 'normal',
    children: children.length && style.contentVisibility === 'hidden' ? [] : children,
  };
}

/**
 * Writes the nodes under `root` to `wire`, until one of the limits is passed.
 * @param {Branch} root @param {Changes | undefined} changes @param {string[]} selectors @param {Limits} limits @param {Wire} wire
 * @returns {keyof Limits | undefined} that limit
 */
function walk(root, changes, selectors, limits, wire) {
  const range = document.createRange();
  const focused = focusedElement();
  const labelsOf = labelIndex();
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  /** @type {keyof Limits | undefined} */
  let passed;
  let letters = 0;
  let hitTests = 0;
  let spaceOwed = false;

  /** @param {Run} run @param {Inherited} inherited */
  function visitText(run, inherited) {
    if ((letters += run.text.length) > limits.text) return;
    if (run.first === run.last) {
      range.selectNodeContents(run.first);
    } else {
      range.setStart(run.first, 0);
      range.setEnd(run.last, run.last.length);
    }
    const box = plainBox(range.getBoundingClientRect());
    const unseen = inherited.faded || inherited.textless || !box.width || !box.height || isOutside(box, inherited.clip);
    if (!run.content || run.spaced !== spaceOwed) run.content = contentOf(['', spaceOwed ? ` ${run.text.trimStart()}` : run.text]);
    run.spaced = spaceOwed;
    wire.add(run.number ||= numberOf(run.shown), inherited.depth, INLINE | (unseen ? UNSEEN : 0), box, run.content);
    spaceOwed = false;
  }

  /** @param {Element} element @param {ReturnType<typeof plainBox>} box */
  function isCovered(element, box) {
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    if (x < 0 || y < 0 || x >= screen.right || y >= screen.bottom || hitTests++ > HIT_TESTS) return false;
    const hit = elementAt(x, y);
    return Boolean(hit && !isWithin(hit, element) && !isWithin(element, hit));
  }

  /** The element's content, with the attributes that are read every time. @param {Branch} branch @param {Known} known */
  function presentContent({ element, tag, kind }, known) {
    const isRoot = element === root.element;
    if (!(kind.takesLabels || known.refers || known.look.scrolls || isRoot || selectors.length)) return known.content;
    /** @type {Attributes} */
    const more = [];
    addRelations(element, more, kind.takesLabels ? labelsOf(element) : [], known.refers);
    const matched = selectors.filter(selector => element.matches(selector));
    if (matched.length) more.push(':css', matched.join('\n'));
    if (isRoot || known.look.scrolls) addScroll(isRoot ? document.scrollingElement ?? element : element, more);
    if (kind.isField) letters += addFieldFacts(element, more);
    return more.length ? contentOf([tag, '', ...known.attributes, ...more]) : known.content;
  }

  /** @param {Branch} branch @param {Inherited} inherited */
  function visit(branch, inherited) {
    const { element, tag, kind } = branch;
    let stale = true;
    if (changes) {
      // Style sheets in shadow trees are not followed. The browser's own word on visibility is a second guard.
      const visible = element.checkVisibility(VISIBLE);
      stale = inherited.stale || branch.isNew || visible !== branch.visible || kind.isRestless || Boolean(branch.known?.isContainer)
        || changes.restyled.has(element) || Boolean(shadowOf(element));
      branch.visible = visible;
      branch.isNew = false;
    }
    if (stale || changes?.refilled.has(element)) {
      branch.known = learn(branch, inherited.cursor, stale ? [] : branch.known?.children ?? [], Boolean(changes));
    }
    const { known } = branch;
    if (!known) return;
    const { look } = known;
    const box = plainBox(element.getBoundingClientRect());
    const outer = look.flags & FIXED ? screen : look.flags & ABSOLUTE ? inherited.positionedClip : inherited.clip;
    const clip = clipOf(element, look, box, outer);
    const faded = inherited.faded || look.faded;
    const unseen = faded || look.hidden || clip.left > clip.right || (box.width > 0 && box.height > 0 && isOutside(box, outer));
    const flags = look.flags
      | (unseen ? UNSEEN : 0)
      | (element === focused ? FOCUSED : 0)
      | (listensForClicks(element) ? LISTENS : 0)
      | (/** @type {HTMLInputElement} */ (element).checked === true ? CHECKED : 0)
      | (tag === 'img' && element instanceof HTMLImageElement && element.complete && !element.naturalWidth && element.src ? BROKEN : 0)
      | (!unseen && (look.flags & POINTER || kind.isControl) && isCovered(element, box) ? COVERED : 0);
    wire.add(known.number, inherited.depth, flags, box, presentContent(branch, known));

    const depth = inherited.depth + 1;
    if (tag === 'select' && element instanceof HTMLSelectElement) {
      for (const option of element.options) {
        const state = (option.selected ? CHECKED : 0) | (option.matches(':disabled') ? DISABLED : 0);
        if (!option.hidden) wire.add(numberOf(option), depth, UNSEEN | state, box, contentOf(['option', '', ':label', folded(option.label)]));
      }
    }
    if (!known.children.length) return;
    const holdsPositioned = clip !== inherited.positionedClip && (!look.isStatic || known.style.transform !== 'none');
    /** @type {Inherited} */
    const handed = {
      depth, stale, faded, clip, cursor: look.cursor, textless: look.textless,
      positionedClip: holdsPositioned ? clip : inherited.positionedClip,
    };
    for (const child of known.children) {
      if (depth > limits.depth) passed = 'depth';
      if (passed || wire.contents.length > limits.nodes || letters > limits.text) return;
      if (!child) spaceOwed = true;
      else if (child.element) visit(child, handed);
      else visitText(child, handed);
    }
  }

  const page = { left: document.dir === 'rtl' ? -Infinity : -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
  visit(root, { depth: 0, stale: false, faded: false, textless: false, cursor: '', clip: page, positionedClip: page });
  return passed ?? (letters > limits.text ? 'text' : wire.contents.length > limits.nodes ? 'nodes' : undefined);
}

/**
 * @param {number} base the serial number of the snapshot that the host has kept, or 0
 * @param {string[]} selectors
 * @param {Limits} limits
 * @returns {string} JSON
 */
function snapshot(base, selectors, limits) {
  const badSelector = selectors.find(selector => !CSS.supports(`selector(:is(${selector}))`));
  if (badSelector !== undefined) return JSON.stringify({ badSelector });
  const element = document.documentElement;
  // Until this snapshot is complete there is none to build on, since the changes are taken only once.
  const before = latest;
  latest = undefined;
  const changes = takeChanges();
  const earlier = changes && before?.serial === base && before.root.element === element ? before : undefined;
  const wire = new Wire();
  if (element) {
    const root = earlier?.root ?? branchOf(element, element.localName);
    const tooLarge = walk(root, changes, selectors, limits, wire);
    if (tooLarge) return JSON.stringify({ tooLarge });
    if (changes) latest = { serial: ++serials, root, wire };
  }
  noteRead();
  const [url, title, lang] = [location.href, document.title, element?.lang ?? ''].map(text => String(text).toWellFormed());
  const facts = JSON.stringify({ serial: latest?.serial ?? 0, url, title, lang, viewport: [0, 0, innerWidth, innerHeight] });
  return `{"page":${facts.slice(0, -1)},${wire.since(earlier?.wire ?? new Wire())}}}`;
}
