import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { Failure } from '../../failure.js'
import { ensureFolder, remove } from '../files.js'
import { readText } from '../mind/files.js'
import type { TimerFile } from '../ports/timers.js'
import { run } from '../run.js'

/** One scheduler, for one named job that runs one script every minute. */
export interface Scheduler {
  /** What `arm` writes. */
  files: TimerFile[]
  /** What stands at one of those paths now. */
  read(path: string): Promise<string | undefined>
  arm(): Promise<void>
  disarm(): Promise<void>
  isActive(): Promise<boolean>
}

export async function succeeds(command: string[]): Promise<boolean> {
  return (await run(command)).error === undefined
}

export async function demand(command: string[], input?: string): Promise<void> {
  const { error } = await run(command, { input })
  if (error === undefined) return
  throw new Failure(
    'timer',
    `\`${command.join(' ')}\` failed: ${error}\nMend that, or choose another scheduler with --kind.`,
  )
}

export const readIfThere = async (path: string): Promise<string | undefined> => readText('.', path, Infinity)

export async function writeFiles(files: TimerFile[]): Promise<void> {
  for (const { path, text } of files) {
    await ensureFolder(dirname(path))
    await writeFileAtomic(path, text, { mode: 0o644 })
  }
}

export async function removeFiles(files: TimerFile[]): Promise<void> {
  await Promise.all(files.map(({ path }) => remove(path)))
}
