// Playwright Test's defaults, on the browser and the app that the race names.
import { defineConfig } from '@playwright/test';

export default defineConfig({
  fullyParallel: true,
  reporter: 'json',
  use: { baseURL: process.env.RACE_URL, launchOptions: { executablePath: process.env.SAYSO_BROWSER } },
});
