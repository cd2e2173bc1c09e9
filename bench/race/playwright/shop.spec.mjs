// The demo's scenarios as Playwright tests, under the same names.
import { expect } from '@playwright/test';
import { ADDRESS, PASSWORD, ascending, pence, pounds, sum } from '../values.mjs';
import { test } from './shop.mjs';

// `--repeat-each` would start a new worker and browser for each copy.
for (let copy = 1; copy <= Number(process.env.RACE_COPIES); copy++) test.describe(`copy ${copy}`, scenarios);

function scenarios() {
  test('The basket adds up', async ({ page, shop }) => {
    await page.goto('/');
    await shop.add('Red torch');
    await shop.add('Star wheel');
    await shop.open('Basket');
    await expect(shop.rows).toHaveCount(2);
    const torch = shop.row('Red torch');
    await torch.getByLabel('Quantity').fill('3');
    await torch.getByRole('button', { name: 'Update' }).click();
    await expect(shop.column('Amount', torch)).toHaveText('£37.50');
    const prices = await shop.column('Price').allTextContents();
    const quantities = await Promise.all(prices.map((_, at) => shop.rows.nth(at).getByLabel('Quantity').inputValue()));
    const amounts = prices.map((price, at) => pounds(pence(price) * Number(quantities[at])));
    await expect(shop.column('Amount')).toHaveText(amounts);
    await expect(shop.value('Total')).toHaveText(pounds(sum(amounts)));
  });

  test('Sorting by price', async ({ page, shop }) => {
    await page.goto('/');
    await expect(shop.cards).toHaveCount(8);
    const [names, prices] = [shop.cards.getByRole('heading'), shop.cards.getByText('£')];
    const noted = await names.allTextContents();
    await shop.choose('Sort by', 'Lowest price');
    expect((await names.allTextContents()).sort()).toEqual(noted.sort());
    expect(ascending(await prices.allTextContents())).toBe(true);
    await shop.choose('Sort by', 'Highest price');
    expect(ascending((await prices.allTextContents()).reverse())).toBe(true);
  });

  test('Filtering by category', async ({ page, shop }) => {
    await page.goto('/');
    await shop.choose('Category', 'Optics');
    await expect(shop.cards).toHaveText([/Optics/, /Optics/, /Optics/]);
  });

  test('A card leads to its product', async ({ page, shop }) => {
    await page.goto('/');
    const price = await shop.card('Moon atlas').getByText('£').innerText();
    await shop.link('Moon atlas').click();
    await expect(shop.heading).toHaveText('Moon atlas');
    await expect(shop.value('Price')).toHaveText(price);
  });

  test('Adding from the page of a product', async ({ page, shop }) => {
    await page.goto('/');
    await shop.link('Moon filter').click();
    await page.waitForLoadState();
    await shop.button('Add to basket').click();
    await expect(page.getByText('Moon filter added to your basket')).toBeVisible();
    await shop.open('Basket');
    await expect(shop.heading).toHaveText('Your basket');
    await expect(page.getByText('Moon filter')).toBeVisible();
  });

  test('Removing a line', async ({ page, shop }) => {
    await page.goto('/');
    for (const name of ['Moon atlas', 'Night flask', 'Wool blanket']) await shop.add(name);
    await shop.open('Basket');
    const [products, remove] = [shop.column('Product'), shop.row('Night flask').getByRole('button', { name: 'Remove' })];
    await page.waitForLoadState();
    const noted = await products.allTextContents();
    page.once('dialog', dialog => dialog.dismiss());
    await remove.click();
    await expect(products).toHaveText(noted);
    page.once('dialog', dialog => dialog.accept());
    await remove.click();
    await expect(products).toHaveText(noted.filter(name => name !== 'Night flask'));
    await page.reload();
    await expect(products).toHaveText(['Moon atlas', 'Wool blanket']);
  });

  test('Asking for more than is in stock', async ({ page, shop }) => {
    await page.goto('/');
    await shop.add('Travel telescope');
    await shop.open('Basket');
    await shop.fill({ Quantity: '5' });
    await shop.button('Update').click();
    await expect(page.getByRole('alert')).toContainText('Only 2 in stock');
    await expect(shop.row('Travel telescope').getByLabel('Quantity')).toHaveValue('1');
  });

  test('An order appears in the history', async ({ page, shop }) => {
    await page.goto('/');
    await shop.open('Sign in');
    await shop.signIn(PASSWORD);
    await page.waitForLoadState();
    await shop.add('Night flask');
    await shop.open('Basket');
    const total = await shop.value('Total').innerText();
    await shop.link('Check out').click();
    await expect(shop.heading).toHaveText('Delivery address');
    await shop.fill({ ...ADDRESS, Postcode: 'NE48 1ER' });
    await shop.button('Place order').click();
    await expect(shop.heading).toHaveText('Thank you for your order');
    await expect(shop.value('Total')).toHaveText(total);
    const number = await shop.value('Order number').innerText();
    await shop.open('Orders');
    const cells = shop.rows.first().getByRole('cell');
    await expect(cells.first()).toHaveText(number);
    await expect(cells.last()).toHaveText(total);
  });

  test('The postcode is required', async ({ page, shop }) => {
    await page.goto('/');
    await shop.open('Sign in');
    await shop.signIn(PASSWORD);
    await page.waitForLoadState();
    await shop.add('Star wheel');
    await shop.open('Basket');
    await shop.link('Check out').click();
    await shop.fill(ADDRESS);
    await shop.button('Place order').click();
    await expect(page.getByText('Enter a postcode')).toBeVisible();
    await expect(page.getByLabel('Town')).toHaveValue('Kielder');
  });

  test('Searching the catalogue', async ({ page, shop }) => {
    await page.goto('/');
    await expect(page.getByText('Red torch')).toBeVisible();
    await page.getByRole('searchbox', { name: 'Search' }).fill('moon');
    await shop.button('Find').click();
    await page.waitForLoadState();
    await expect(page.getByText('Moon atlas')).toBeVisible();
    await expect(page.getByText('Moon filter')).toBeVisible();
    await expect(page.getByText('Red torch')).toBeHidden();
    await shop.choose('Category', 'Charts');
    await expect(page.getByText('Moon atlas')).toBeVisible();
    await expect(page.getByText('Moon filter')).toBeHidden();
  });

  test('Signing in and out', async ({ page, shop }) => {
    await page.goto('/sign-in');
    await shop.signIn('not-her-secret');
    await expect(page.getByText('Wrong username or password')).toBeVisible();
    await shop.signIn(PASSWORD);
    await expect(page.getByText('Hello, Vera')).toBeVisible();
    await expect(page.getByText('Wrong username or password')).toBeHidden();
    await shop.open('Orders');
    await expect(page.getByText('Your orders')).toBeVisible();
    await shop.button('Sign out').click();
    await expect(page.getByText('You have signed out')).toBeVisible();
    await expect(page.getByText('Hello, Vera')).toBeHidden();
  });

  test('A voucher lowers the total', async ({ page, shop }) => {
    await page.goto('/');
    await shop.add('Comet binoculars');
    await shop.open('Basket');
    const total = await shop.value('Total').innerText();
    await shop.fill({ 'Voucher code': 'CLOUDY' });
    await shop.button('Apply').click();
    await expect(page.getByLabel('Voucher code')).toHaveAccessibleDescription('Unknown voucher');
    await expect(shop.value('Total')).toHaveText(total);
    await shop.fill({ 'Voucher code': 'CLEARSKY' });
    await shop.button('Apply').click();
    const discount = pence(total) / 10;
    await expect(shop.value('Discount')).toHaveText(pounds(discount));
    await expect(shop.value('Total')).toHaveText(pounds(pence(total) - discount));
  });
}
