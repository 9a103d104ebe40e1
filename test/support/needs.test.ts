import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { writeFiles } from './git.js'
import { scratch } from './scratch.js'

test('without PostgreSQL or Chromium, a run passes, and names what it skipped and how to install it', async () => {
  const folder = scratch()
  // The project's own configuration would rebuild the executable under the other tests.
  writeFiles(folder, { 'bare.config.mjs': 'export default {}' })
  const files = ['test/store/postgres/log.test.ts', 'test/web/live.test.ts']
  const { stderr } = await execa(
    'vitest',
    ['run', '--root', '.', '--config', join(folder, 'bare.config.mjs'), ...files],
    {
      preferLocal: true,
      env: { INITDB: join(folder, 'initdb'), CHROMIUM: join(folder, 'chromium') },
    },
  )
  expect(stderr).toMatch(/PostgreSQL is missing: the PostgreSQL store’s conformance.*apt-get install postgresql/)
  expect(stderr).toMatch(/Chromium is missing: the page on a running service.*apt-get install chromium/)
})
