import { defineConfig } from '@playwright/test'
import common from '../../playwright.config'

export default defineConfig({
  ...common,
  testDir: '.',
  outputDir: '../../test-results/packaging',
  timeout: 600_000,
  maxFailures: 1,
  globalSetup: ['../e2e/support/announce.ts', './pack.ts'],
  build: { external: [...(common.build?.external ?? []), '**/app.asar/**'] },
})
