import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { globSync } from 'tinyglobby'
import { defineConfig } from 'vitest/config'

/** These have commands of their own. `npm run soak` sets the variable. */
const ignore = ['test/real', ...(process.env.SOAK_KILLS ? [] : ['test/soak'])]
const files = globSync('test/**/*.test.ts', { ignore })
/** A mock takes no effect on a module that an earlier file has loaded. */
const mocking = files.filter((file) => readFileSync(file, 'utf8').includes('vi.mock('))

export default defineConfig({
  test: {
    setupFiles: ['test/support/isolate.ts'],
    globalSetup: ['test/support/build.ts', 'test/support/shared-postgres.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    maxWorkers: '100%',
    // Vitest empties this cache when a package changes, so checkouts that share node_modules need one each.
    experimental: {
      fsModuleCache: true,
      fsModuleCachePath: `node_modules/.cache/vitest/${basename(import.meta.dirname)}`,
    },
    projects: [
      // Loading the source takes longer than most files' tests, so files share their processes.
      { extends: true, test: { name: 'shared', include: files, exclude: mocking, isolate: false } },
      { extends: true, test: { name: 'isolated', include: mocking } },
    ],
  },
})
