// Playwright Test on the exported tests, with the browser that sayso uses.
import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: process.env.EXPORTED,
  outputDir: `${process.env.EXPORTED}/results`,
  reporter: 'json',
  workers: 1,
  timeout: 150_000,
  expect: { timeout: Number(process.env.EXPECT_MS ?? 5000) },
  use: {
    actionTimeout: 10_000,
    navigationTimeout: 60_000,
    launchOptions: {
      executablePath: process.env.SAYSO_BROWSER,
      args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    },
  },
});
