// What the floor evaluates in the page. Each function is sent as its source, so it may use nothing outside itself.

/** A CSS selector, the text that the element holds, and the text of the card or row around it. @typedef {[string, string?, string?]} Target */

/** Scrolls to the element if need be. @param {Target} target */
export function centre([selector, text = '', around = '']) {
  const fits = (/** @type {Element} */ it) => it.textContent?.includes(text) && (!around || it.closest('li, tr')?.textContent?.includes(around));
  const element = [...document.querySelectorAll(selector)].find(fits);
  if (!element) throw new Error(`there is no ${selector} ${text} ${around}`);
  element.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** The visible text, or the value, of every match of each selector. @param {string[]} selectors */
export function read(selectors) {
  const shown = (/** @type {Element} */ it) => (it instanceof HTMLInputElement ? it.value : /** @type {HTMLElement} */ (it).innerText);
  return selectors.map(selector => [...document.querySelectorAll(selector)].map(shown));
}

/** A drop-down's list is not part of the page, so no mouse event reaches it. @param {[string, string]} choice */
export function choose([selector, label]) {
  const select = /** @type {HTMLSelectElement} */ (document.querySelector(selector));
  select.selectedIndex = [...select.options].findIndex(option => option.label === label);
  for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Resolves as soon as the page shows the text. @param {string} text @returns {Promise<void>} */
export function shown(text) {
  return new Promise((resolve, reject) => {
    const look = () => document.body.innerText.includes(text) && resolve(observer.disconnect());
    const observer = new MutationObserver(look);
    observer.observe(document.body, { childList: true, subtree: true });
    setTimeout(() => reject(new Error(`"${text}" did not appear`)), 5000);
    look();
  });
}
