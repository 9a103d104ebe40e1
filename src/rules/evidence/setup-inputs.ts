import { declaresDependencies } from './classify.js'
import * as conventions from './conventions.js'
import { byConvention } from './globs.js'
import { isWithin, nameOf } from './tree.js'

/** What one run of `setup` did in a checkout. */
export interface SetupRun {
  /** The tracked files that it opened. */
  read: string[]
  /** The untracked files and folders that it and `copy` left. */
  made: string[]
}

const isSetting = byConvention([...Object.values(conventions.guarded).flat(), ...conventions.setupInputs])

const extensionOf = (path: string): string => /\.[^.]*$/.exec(nameOf(path))?.[0] ?? ''

/**
 * Whether a `setup` could come out otherwise on another commit. A file that it looked for in vain leaves no trace, so a
 * new one counts if it is a setting, or of a kind that `setup` reads.
 */
export function outdatesSetup({ read, made }: SetupRun, changed: string[], added: string[]): boolean {
  const [files, kinds] = [new Set(read), new Set(read.map(extensionOf))]
  // A repo that is its own Mind gains and loses these as its tasks move.
  const configures = (path: string): boolean => isSetting(path) && nameOf(path) !== '.gitkeep'
  const matters = (path: string): boolean =>
    files.has(path) || declaresDependencies(path) || configures(path) || made.some((it) => isWithin(path, it))
  return [...changed, ...added].some(matters) || added.some((path) => kinds.has(extensionOf(path)))
}
