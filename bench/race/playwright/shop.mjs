// The demo shop as a page object.
import { test as base } from '@playwright/test';

const COLUMNS = { Product: 1, Price: 2, Amount: 4 };

export class Shop {
  /** @param {import('@playwright/test').Page} page */
  constructor(page) {
    this.page = page;
    this.heading = page.getByRole('heading', { level: 1 });
    this.cards = page.getByRole('listitem');
    this.rows = page.locator('tbody').getByRole('row');
  }

  /** @param {string} name */
  button = name => this.page.getByRole('button', { name });
  /** @param {string} name */
  link = name => this.page.getByRole('link', { name });
  /** @param {string} name */
  card = name => this.cards.filter({ hasText: name });
  /** @param {string} name */
  row = name => this.rows.filter({ hasText: name });
  /** The basket's cells under a heading. @param {keyof COLUMNS} name */
  column = (name, rows = this.rows) => rows.locator(`td:nth-child(${COLUMNS[name]})`);
  /** The value beside a term. @param {string} term */
  value = term => this.page.locator(`dt:text-is("${term}") + dd`);

  /** Waits for the shop's answer, without which the next click could overtake it. @param {string} name */
  async add(name) {
    await this.card(name).getByRole('button', { name: 'Add to basket' }).click();
    await this.page.getByRole('status').getByText(`${name} added to your basket`).waitFor();
  }

  /** @param {string} name */
  async open(name) {
    await this.page.getByRole('banner').getByRole('link', { name }).click();
  }

  /** Each of the catalogue's drop-downs loads a new page. @param {string} field @param {string} label */
  async choose(field, label) {
    await Promise.all([this.page.waitForEvent('load'), this.page.getByLabel(field).selectOption({ label })]);
  }

  /** @param {Record<string, string>} values by label */
  async fill(values) {
    for (const [label, value] of Object.entries(values)) await this.page.getByLabel(label).fill(value);
  }

  /** @param {string} password */
  async signIn(password) {
    await this.fill({ Username: 'vera', Password: password });
    await this.button('Sign in').click();
  }
}

/** @type {import('@playwright/test').Fixtures<{ shop: Shop }, {}, import('@playwright/test').PlaywrightTestArgs>} */
const fixtures = { shop: ({ page }, use) => use(new Shop(page)) };
export const test = base.extend(fixtures);
