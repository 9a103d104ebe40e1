import { hash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { glob } from 'tinyglobby'
import { origin } from '../../store/decode.js'
import { readSnapshot, writeSnapshot } from '../../store/snapshot.js'
import { hookFailures } from '../home/hook-failures.js'
import { markdownUnder } from '../mind/files.js'
import type { Surroundings } from '../ports/surroundings.js'
import { run } from '../run.js'
import { skillsIn } from './skills.js'

export function openSurroundings(home: string): Surroundings {
  const cacheFile = (name: string): string => join(home, '_cache', hash('sha256', name).slice(0, 16))
  return {
    glob: async (cwd, pattern) => (await glob(pattern, { cwd })).sort(),
    markdownUnder,
    stamp(file) {
      const stats = statSync(file, { throwIfNoEntry: false })
      return stats && `${stats.size} ${stats.mtimeMs}`
    },
    cached: <Value>(name: string) => readSnapshot<Value>(cacheFile(name), 'cache')?.state,
    async cache(name, state) {
      // A command that only reads does not create the home.
      if (existsSync(home)) await writeSnapshot(cacheFile(name), 'cache', { cursor: origin, state })
    },
    hookFailures: () => hookFailures(home),
    run,
    skills: async (source) => skillsIn(source),
  }
}
