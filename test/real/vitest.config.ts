import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/real/**/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/support/shared-postgres.ts'],
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 50 } },
    // These tests wait for the programs' own retries and pauses, so more run at once than there are cores.
    maxWorkers: '200%',
  },
})
