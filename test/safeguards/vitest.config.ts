import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'
import { without } from './remove.js'
import { safeguards } from './safeguards.js'

const removed = safeguards.find(({ name }) => name === process.env.REMOVED_SAFEGUARD)
const transform = (source, id) => (removed && id === resolve(removed.file) ? without(removed, source) : undefined)

export default defineConfig({
  plugins: [{ name: 'remove a safeguard', enforce: 'pre', transform }],
  test: { setupFiles: ['test/support/isolate.ts'], testTimeout: 120_000 },
})
