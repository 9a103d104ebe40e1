import { accessSync, constants, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'

/** By now a command that runs for hours has started, and V8 has not yet dropped the code that started it. */
const startedAfterMs = 2000
/** A cache holds only the functions that were called, so later runs add theirs now and then. */
const freshForMs = 3_600_000

function readCache(path: string): { data: Buffer; isFresh: boolean } | undefined {
  try {
    return { data: readFileSync(path), isFresh: Date.now() - statSync(path).mtimeMs < freshForMs }
  } catch {
    return undefined
  }
}

function writeCache(path: string, script: Script): void {
  const draft = `${path}.${process.pid}`
  try {
    mkdirSync(dirname(path), { recursive: true })
    accessSync(dirname(path), constants.W_OK)
    // V8 would run a torn cache, so it gets its name only once it is on disk.
    writeFileSync(draft, script.createCachedData(), { flush: true })
    renameSync(draft, path)
  } catch {
    // An installation that cannot be written to compiles at every start.
  }
}

/**
 * Loads one of the build's bundles, whole, with the bytecode that V8 made for this command before.
 * Node 20 has no compile cache of its own, and compiling takes longer than most commands' work.
 */
export function loadBundle<Exports>(name: string, command: string): Exports {
  const filename = join(__dirname, `${name}.cjs`)
  const path = join(__dirname, 'cache', [name, command, process.version, statSync(filename).ctimeMs].join('-'))
  const cache = readCache(path)
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: cache?.data })
  if (!cache?.isFresh || script.cachedDataRejected) {
    const keep = (status = 0): void => {
      process.off('exit', keep)
      if (status === 0) writeCache(path, script)
    }
    process.on('exit', keep)
    setTimeout(keep, startedAfterMs).unref()
  }
  const module = { exports: {} as Exports }
  script.runInThisContext()(module, require, filename)
  return module.exports
}
