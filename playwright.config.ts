import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test/e2e',
  // The app uses every core itself.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
  globalSetup: './test/e2e/support/announce.ts',
  // The bundles under test, and what the host sends to pages as source, must stay untransformed.
  build: { external: ['**/out/**', '**/test/host/*.js'] },
})
