import { execFile } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { Failure, hasCode } from '../../failure.js'
import { second } from '../../limits.js'
import { type Ancestor, markOf, showsMark } from './family.js'

export interface Row {
  pid: number
  parent: number
  start: string
  group: number
  zombie: boolean
}

/** The system's processes. Every method throws when it cannot look. */
export interface ProcessTable {
  boot(): Promise<string>
  /** Undefined when no process has that pid. */
  find(pid: number): Promise<Row | undefined>
  /** Every process, and whether it has this ancestor's mark. */
  all(ancestor: Ancestor): Promise<(Row & { marked: boolean })[]>
}

/** Whether the kernel knows a pid. Zombies count. */
export function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return !hasCode(error, 'ESRCH')
  }
}

/** Empty when the process has ended, or may not be looked at. */
function procFile(pid: number, name: string): string {
  try {
    // Node reads any other encoding through a new buffer of 64 KiB, which adds up over a whole table.
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return ''
    throw error
  }
}

function procRow(pid: number): Row | undefined {
  const stat = procFile(pid, 'stat')
  if (stat === '') return undefined
  // The program's name comes before these fields, and may hold spaces and parentheses.
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  const zombie = state === 'Z' || state === 'X'
  return { pid, parent: Number(parent), group: Number(group), start: String(rest[16]), zombie }
}

/** A process that the table does not show is absent only if the kernel agrees. */
function confirmed(pid: number, row: Row | undefined): Row | undefined {
  if (row === undefined && exists(pid)) throw new Error(`process ${pid} exists, but cannot be looked at`)
  return row
}

const procTable: ProcessTable = {
  boot: async () => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim(),
  find: async (pid) => confirmed(pid, procRow(pid)),
  async all(ancestor) {
    const mark = markOf(ancestor)
    const isMarked = ({ pid, start }: Row): boolean =>
      Number(start) >= Number(ancestor.start) &&
      ['limits', 'environ'].some((name) => showsMark(procFile(pid, name), mark))
    const pids = readdirSync('/proc').map(Number).filter(Number.isInteger)
    return pids.flatMap((pid) => procRow(pid) ?? []).map((row) => ({ ...row, marked: isMarked(row) }))
  },
}

async function ask(program: string, args: string[]): Promise<string> {
  // `ps` formats a start time for the locale and the zone, and either may differ between two looks.
  const env = { LC_ALL: 'C', TZ: 'UTC' }
  return (await promisify(execFile)(program, args, { env, timeout: 10 * second, maxBuffer: Infinity })).stdout.trim()
}

async function psLines(options: string[]): Promise<string[]> {
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`])
  return (await ask('/bin/ps', [...columns, ...options])).split('\n')
}

function psRow(line: string): Row {
  const [pid, parent, group, state = '', ...start] = line.trim().split(/\s+/, 9)
  const zombie = state.startsWith('Z')
  return { pid: Number(pid), parent: Number(parent), group: Number(group), start: start.join(' '), zombie }
}

const withEnvironment = process.platform === 'darwin' ? '-E' : 'e'

export const psTable: ProcessTable = {
  boot: () => ask('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid']),
  find: async (pid) => confirmed(pid, (await psLines(['-p', String(pid)]).catch(() => [])).map(psRow)[0]),
  async all(ancestor) {
    const mark = markOf(ancestor)
    const look = (): Promise<string[]> => psLines(['-A', '-ww', withEnvironment])
    // Whoever ends this process's family ends a look that is under way, too.
    return (await look().catch(look)).flatMap((line) => {
      const row = { ...psRow(line), marked: showsMark(line, mark) }
      return row.parent === process.pid && line.includes(' /bin/ps -o ') ? [] : [row]
    })
  },
}

export const systemTable: ProcessTable = process.platform === 'linux' ? procTable : psTable

export async function identify(table: ProcessTable, pid: number): Promise<Ancestor> {
  const row = await table.find(pid)
  if (row === undefined) throw new Failure('spawn', `Process ${pid} was ended before it could be recorded.`)
  return { pid, start: row.start }
}
