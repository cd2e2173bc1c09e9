// Tells which elements may have another style, other attributes or other children than at the latest snapshot.
// It errs only towards "changed": whatever it cannot follow makes the whole page count as changed.
/* global intercept, EVERYTHING */
/* exported takeChanges */

/** A smaller page is read about as fast as its changes are worked out. */
const LARGE_PAGE = 300;
/** States by which the browser's own style sheet styles an element, though none of its attributes changes. */
const BUILT_IN = [':active', ':focus', ':disabled', ':popover-open', ':modal', ':fullscreen', 'summary:first-of-type', ':is([dir], bdi):dir(rtl)'];
/** Rules that only group others, and rules whose text says all that they do. */
const GROUPING = /^CSS(Media|Supports|LayerBlock|Container|StartingStyle)Rule$/;
const INERT = /^CSS(FontFace|Keyframes|Property|Page|CounterStyle|LayerStatement|FontFeatureValues|FontPaletteValues|ViewTransition|PositionTry)Rule$/;
/** Values that depend on an element's place or the device, and a part of a shorthand that the browser cannot write out. */
const UNSTEADY = /sibling-(index|count)\(|\b(if|random)\(|[{;] [a-z][\w-]*: ;/;
/** An escape or a string, in which no character has its usual meaning. */
const LITERAL = /\\.|"(?:\\.|[^"\\])*"/gs;

/**
 * @typedef {object} Changes
 * @property {WeakSet<Node>} restyled elements of which nothing is known any more, nor of anything inside them
 * @property {WeakSet<Node>} refilled elements whose children or text have changed
 * @typedef {object} Watch A selector that can start or stop matching an element with no change to it or its ancestors.
 * @property {string} selector
 * @property {string[]} classes those without which it matches nothing
 * @property {boolean} always whether what it matches counts as changed every time
 * @property {Element[]} matched
 */

/** @returns {Changes} */
const noChanges = () => ({ restyled: new WeakSet(), refilled: new WeakSet() });
let pending = noChanges();
/** Everything that bore on all styles at the latest snapshot. @type {unknown[]} */
let lastSetting = [];
/** @type {Watch[]} */
let watches = [];
/** @type {Element[]} */
let animated = [];
let registeredProperties = 0;

intercept(CSS, 'registerProperty', (original, self, args) => {
  registeredProperties++;
  return Reflect.apply(original, self, args);
});

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const { type, target, addedNodes } of records) {
    if (type === 'attributes') pending.restyled.add(target);
    else pending.refilled.add(type === 'childList' ? target : target.parentNode ?? target);
    for (const node of addedNodes) pending.restyled.add(node);
  }
}
const mutations = new MutationObserver(noteMutations);

/**
 * Lists what bears on the styles of the whole page, to be compared item by item, and the rules that style elements.
 * Throws at a sheet of another origin, at a rule of an unknown kind, and when there are more rules than `budget`.
 * @param {number} budget
 */
function surveyStyles(budget) {
  /** @type {unknown[]} */
  const setting = [
    innerWidth, innerHeight, devicePixelRatio, document.baseURI.split('#')[0], document.designMode, document.fullscreenElement,
    registeredProperties, document.documentElement.clientWidth, document.documentElement.clientHeight, matchMedia('(prefers-color-scheme: dark)').matches,
    ...[...document.querySelectorAll('meta')].map(meta => meta.outerHTML), ...[...document.fonts].flatMap(font => [font, font.status]),
  ];
  /** @type {{selector: string, text: string}[]} */
  const rules = [];
  /** @param {MediaList} media */
  const addMedia = media => media.length && setting.push(media.mediaText, matchMedia(media.mediaText).matches);
  /** @param {CSSStyleSheet} sheet */
  function addSheet(sheet) {
    setting.push(sheet, sheet.disabled);
    addMedia(sheet.media);
    addRules(sheet.cssRules, '');
  }
  /** @param {CSSRuleList} list @param {string} outer the selector that `&` stands for */
  function addRules(list, outer) {
    if ((budget -= list.length) < 0) throw new RangeError('too many rules');
    for (const rule of list) {
      const [kind, text] = [rule.constructor.name, rule.cssText];
      setting.push(rule, text);
      if (rule instanceof CSSStyleRule) {
        const selector = outer ? rule.selectorText.replace(/\\.|"(?:\\.|[^"\\])*"|&/gs, part => part === '&' ? `:is(${outer})` : part) : rule.selectorText;
        rules.push({ selector, text });
        if (rule.cssRules.length) addRules(rule.cssRules, selector);
      } else if (rule instanceof CSSImportRule) {
        if (/\bscope\b/.test(text)) throw new TypeError(kind);
        addMedia(rule.media);
        if (rule.styleSheet) addSheet(rule.styleSheet);
      } else if (GROUPING.test(kind)) {
        if (rule instanceof CSSMediaRule) addMedia(rule.media);
        addRules(/** @type {CSSGroupingRule} */ (rule).cssRules, outer);
      } else if (!INERT.test(kind) && kind !== 'CSSNestedDeclarations') {
        throw new TypeError(kind);
      }
    }
  }
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  if (sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0) > budget) throw new RangeError('too many rules');
  sheets.forEach(addSheet);
  return { setting, rules };
}

/** The selectors of a list, each with its outline: the same text with what is literal or in brackets blanked out.
 * @param {string} list */
function selectorsIn(list) {
  let [depth, start] = [0, 0];
  const blanked = list.replace(LITERAL, part => '\\'.repeat(part.length)).replace(/[^]/g, letter => {
    if (letter === '(' || letter === '[') depth++;
    const shown = depth ? '#' : letter;
    if (letter === ')' || letter === ']') depth--;
    return shown;
  });
  return blanked.split(',').map(outline => ({ outline, selector: list.slice(start, (start += outline.length + 1) - 1) }));
}

/** @param {{selector: string, text: string}[]} rules @returns {Watch[]} */
function watchesFor(rules) {
  /** @type {Map<string, Watch>} */
  const found = new Map();
  /** @param {string} selector @param {string[]} classes @param {boolean} always */
  const add = (selector, classes, always) => found.set(`${always} ${selector}`, { selector, classes, always, matched: [] });
  for (const selector of BUILT_IN) add(selector, [], false);
  add('[style*="sibling-" i], [style*="if(" i], [style*="random(" i]', [], true);
  for (const rule of rules) {
    const isUnsteady = UNSTEADY.test(rule.text);
    if (!isUnsteady && !/[:+~]/.test(rule.selector)) continue;
    for (const { selector, outline } of selectorsIn(rule.selector)) {
      // A pseudo-element is watched by way of its element. States of its own show only where children inherit them.
      const end = outline.includes('::') ? outline.indexOf('::') : outline.length;
      const own = selector.slice(0, end).replace(/^$|\s$/, '$&*').trim();
      const always = isUnsteady || outline.includes('::details-content');
      const classes = outline.slice(0, end).match(/(?<=\.)[\w-]+(?=$|[ .:#])/g) ?? [];
      if (always || /[:+~]/.test(own.replace(LITERAL, ''))) add(own, classes.map(name => name.toLowerCase()), always);
    }
  }
  return [...found.values()];
}

/** Marks the elements that a watched selector has started or stopped matching. */
function noteMatches() {
  const lists = new Set();
  if (watches.some(watch => watch.classes.length)) {
    for (let all = document.querySelectorAll('[class]'), at = all.length; at--;) lists.add(all[at].getAttribute('class'));
  }
  const present = new Set([...lists].join(' ').toLowerCase().split(/\s+/));
  for (const watch of watches) {
    const before = watch.matched;
    const matched = watch.classes.every(name => present.has(name)) ? [...document.querySelectorAll(watch.selector)] : [];
    watch.matched = matched;
    if (!watch.always && matched.length === before.length && matched.every((element, at) => element === before[at])) continue;
    const [was, is] = [new Set(before), new Set(matched)];
    for (const element of [...before, ...matched]) {
      if (watch.always || was.has(element) !== is.has(element)) pending.restyled.add(element);
    }
  }
}

/** What has changed since the call before, or nothing if that cannot be told. @returns {Changes | undefined} */
function takeChanges() {
  const before = lastSetting;
  lastSetting = [];
  const size = document.getElementsByTagName('*').length;
  try {
    if (size < LARGE_PAGE) return undefined;
    // To look at a rule takes a fraction of the time that it takes to read an element.
    const { setting, rules } = surveyStyles(2 * size);
    noteMutations(mutations.takeRecords());
    if (setting.length !== before.length || setting.some((item, at) => item !== before[at])) {
      watches = watchesFor(rules);
      pending.restyled.add(document.documentElement);
      mutations.observe(document, EVERYTHING);
    }
    noteMatches();
    const moving = document.getAnimations().flatMap(({ effect }) => /** @type {KeyframeEffect} */ (effect).target ?? []);
    for (const element of [...animated, ...moving]) pending.restyled.add(element);
    const changes = pending;
    [pending, animated, lastSetting] = [noChanges(), moving, setting];
    return changes;
  } catch {
    mutations.disconnect();
    return undefined;
  }
}
