import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { hour, limits } from '../../limits.js'
import { readRange, withRegularFile } from '../home/regular-file.js'
import { followLines } from '../home/session-output.js'
import { agentFolders } from './folders.js'

/** Codex files a session under the local date of its start. */
function folderOf(home: string, time: number): string {
  const day = new Date(time)
  const date = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => String(part).padStart(2, '0'))
  return join(home, 'sessions', ...date)
}

/** A thread's id is a UUID of version 7, which begins with the time. */
const startOf = (thread: string): number => Number.parseInt(thread.replace('-', '').slice(0, 12), 16)

/** A resumed thread may have had subagents on any day since its start. */
function daysSince(start: number): number[] {
  const now = Date.now()
  const recent = Array.from({ length: 2 * limits.resumedDays }, (_, halves) => now - halves * 12 * hour)
  return [start, start + 24 * hour, now, ...recent.filter((time) => time > start)]
}

async function rolloutsSince(home: string, start: number): Promise<{ thread: string; path: string }[]> {
  const found = []
  for (const folder of new Set(daysSince(start).map((day) => folderOf(home, day)))) {
    for (const name of await readdir(folder).catch(() => [])) {
      const thread = /([\da-f-]{36})\.jsonl$/.exec(name)?.[1]
      if (thread && startOf(thread) >= start) found.push({ thread, path: join(folder, name) })
    }
  }
  return found
}

/** The first line of a file names the thread at the root of its session. Undefined until it is written. */
async function rootOf(path: string): Promise<string | undefined> {
  const start = await withRegularFile(path, (file) => readRange(file, 0, 16_384))
  return /"session_id":"([^"]+)"/.exec(String(start))?.[1]
}

/** Each call of the result passes on what is new in the files of a thread and of its subagents, as they appear. */
export function followRollouts(
  root: string,
  onLine: (thread: string, line: string) => void,
  stateFolder?: string,
): () => Promise<void> {
  const home = stateFolder && existsSync(stateFolder) ? stateFolder : agentFolders(process.env).codex
  /** Null for the file of another session. */
  const readers = new Map<string, ReturnType<typeof followLines> | null>()
  async function readOn(thread: string, path: string): Promise<void> {
    if (!readers.has(path)) {
      const owner = thread === root ? root : await rootOf(path)
      if (owner) readers.set(path, owner === root ? followLines(path, (line) => onLine(thread, line)) : null)
    }
    await readers.get(path)?.(false)
  }
  return async () => {
    // The files are Codex's own business, so a session never fails for them.
    for (const { thread, path } of await rolloutsSince(home, startOf(root)))
      await readOn(thread, path).catch(() => undefined)
  }
}
