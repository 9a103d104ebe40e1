import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { origin } from '../store/decode.js'
import { readSnapshot, writeSnapshot } from '../store/snapshot.js'
import type { Cache } from './ports/files.js'

export function openCache(home: string): Cache {
  const fileOf = (name: string): string => join(home, '_cache', hash('sha256', name).slice(0, 16))
  return {
    get: <Value>(name: string) => readSnapshot<Value>(fileOf(name), 'cache')?.state,
    async set(name, state) {
      // A command that only reads does not create the home.
      if (existsSync(home)) await writeSnapshot(fileOf(name), 'cache', { cursor: origin, state })
    },
  }
}
