// The demo's scenarios by bare protocol calls, under the same names. The checks after an action share one reading.
import { deepStrictEqual as equal, ok } from 'node:assert';
import { ADDRESS, PASSWORD, ascending, pence, pounds, sum } from '../values.mjs';

/** @typedef {import('./page.mjs').Page} Page */

const TOTAL = 'dd.grand';
const column = (/** @type {number} */ place) => `tbody td:nth-child(${place})`;

/** @param {Page} page @param {string} name */
async function add(page, name) {
  await page.click(['button', 'Add to basket', name]);
  await page.shown(`${name} added to your basket`);
}

/** @param {Page} page @param {string[]} names */
async function fillBasket(page, ...names) {
  for (const name of names) await add(page, name);
  await page.follow('header a', 'Basket');
}

/** @param {Page} page @param {string} password */
async function signIn(page, password) {
  await page.fill(['#username'], 'vera');
  await page.fill(['#password'], password);
  await page.follow('button', 'Sign in');
}

/** @param {Page} page @param {string} product */
async function startOrder(page, product) {
  await page.go('/');
  await page.follow('header a', 'Sign in');
  await signIn(page, PASSWORD);
  await fillBasket(page, product);
}

/** @param {Page} page @param {string[]} lines the form's values, in order */
async function placeOrder(page, lines) {
  for (const [at, line] of lines.entries()) await page.fill([`.field:nth-child(${at + 1}) input`], line);
  await page.follow('button', 'Place order');
}

/** @param {Page} page @param {string[]} present @param {string[]} [absent] */
async function sees(page, present, absent = []) {
  const [[text]] = await page.read('body');
  equal([...present, ...absent].filter(words => text.includes(words)), present);
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
export const scenarios = {
  async 'The basket adds up'(page) {
    await page.go('/');
    await fillBasket(page, 'Red torch', 'Star wheel');
    equal((await page.read('tbody tr'))[0].length, 2);
    await page.fill(['input', '', 'Red torch'], '3');
    await page.follow('button', 'Update', 'Red torch');
    const [names, prices, quantities, amounts, [total]] = await page.read(column(1), column(2), 'tbody input', column(4), TOTAL);
    equal(amounts[names.indexOf('Red torch')], '£37.50');
    equal(amounts, prices.map((price, at) => pounds(pence(price) * Number(quantities[at]))));
    equal(total, pounds(sum(amounts)));
  },

  async 'Sorting by price'(page) {
    await page.go('/');
    const [noted] = await page.read('.card h2');
    equal(noted.length, 8);
    await page.choose('#sort', 'Lowest price');
    const [names, prices] = await page.read('.card h2', '.card .price');
    equal(names.sort(), noted.sort());
    ok(ascending(prices), 'the prices ascend');
    await page.choose('#sort', 'Highest price');
    ok(ascending((await page.read('.card .price'))[0].reverse()), 'the prices descend');
  },

  async 'Filtering by category'(page) {
    await page.go('/');
    await page.choose('#category', 'Optics');
    equal((await page.read('.card'))[0].map(card => /optics/i.test(card)), [true, true, true]);
  },

  async 'A card leads to its product'(page) {
    await page.go('/');
    const [names, prices] = await page.read('.card h2', '.card .price');
    await page.follow('a', 'Moon atlas');
    equal(await page.read('h1', TOTAL), [['Moon atlas'], [prices[names.indexOf('Moon atlas')]]]);
  },

  async 'Adding from the page of a product'(page) {
    await page.go('/');
    await page.follow('a', 'Moon filter');
    await page.click(['button', 'Add to basket']);
    await page.shown('Moon filter added to your basket');
    await page.follow('header a', 'Basket');
    await sees(page, ['Your basket', 'Moon filter']);
  },

  async 'Removing a line'(page) {
    const products = async () => (await page.read(column(1)))[0];
    const remove = (/** @type {boolean} */ accept) => Promise.all([page.answer(accept), page.click(['button', 'Remove', 'Night flask'])]);
    await page.go('/');
    await fillBasket(page, 'Moon atlas', 'Night flask', 'Wool blanket');
    const noted = await products();
    await remove(false);
    equal(await products(), noted);
    await page.loading(remove(true));
    equal(await products(), noted.filter(name => name !== 'Night flask'));
    await page.reload();
    equal(await products(), ['Moon atlas', 'Wool blanket']);
  },

  async 'Asking for more than is in stock'(page) {
    await page.go('/');
    await fillBasket(page, 'Travel telescope');
    await page.fill(['tbody input'], '5');
    await page.follow('button', 'Update');
    equal(await page.read('[role=alert]', column(1), 'tbody input'), [['Only 2 in stock'], ['Travel telescope'], ['1']]);
  },

  async 'An order appears in the history'(page) {
    await startOrder(page, 'Night flask');
    const [[total]] = await page.read(TOTAL);
    await page.follow('a', 'Check out');
    equal(await page.read('h1'), [['Delivery address']]);
    await placeOrder(page, [...Object.values(ADDRESS), 'NE48 1ER']);
    const [[heading], [paid], [number]] = await page.read('h1', TOTAL, 'dd');
    equal([heading, paid], ['Thank you for your order', total]);
    await page.follow('header a', 'Orders');
    const [[first], [listed]] = await page.read(column(1), column(4));
    equal([first, listed], [number, total]);
  },

  async 'The postcode is required'(page) {
    await startOrder(page, 'Star wheel');
    await page.follow('a', 'Check out');
    await placeOrder(page, Object.values(ADDRESS));
    equal(await page.read('.error', '#town'), [['Enter a postcode'], ['Kielder']]);
  },

  async 'Searching the catalogue'(page) {
    await page.go('/');
    await sees(page, ['Red torch']);
    await page.fill(['#search'], 'moon');
    await page.follow('button', 'Find');
    await sees(page, ['Moon atlas', 'Moon filter'], ['Red torch']);
    await page.choose('#category', 'Charts');
    await sees(page, ['Moon atlas'], ['Moon filter']);
  },

  async 'Signing in and out'(page) {
    await page.go('/sign-in');
    await signIn(page, 'not-her-secret');
    await sees(page, ['Wrong username or password']);
    await signIn(page, PASSWORD);
    await sees(page, ['Hello, Vera'], ['Wrong username or password']);
    await page.follow('a', 'Orders');
    await sees(page, ['Your orders']);
    await page.follow('button', 'Sign out');
    await sees(page, ['You have signed out'], ['Hello, Vera']);
  },

  async 'A voucher lowers the total'(page) {
    const apply = (/** @type {string} */ code) => page.fill(['#code'], code).then(() => page.follow('button', 'Apply'));
    await page.go('/');
    await fillBasket(page, 'Comet binoculars');
    const [[total]] = await page.read(TOTAL);
    await apply('CLOUDY');
    equal(await page.read('#code-error', TOTAL), [['Unknown voucher'], [total]]);
    await apply('CLEARSKY');
    const [terms, values] = await page.read('dt', 'dd');
    const discount = pence(total) / 10;
    equal(['Discount', 'Total'].map(term => values[terms.indexOf(term)]), [pounds(discount), pounds(pence(total) - discount)]);
  },
};
