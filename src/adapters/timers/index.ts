import { hash } from 'node:crypto'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import * as z from 'zod'
import { timeSchema } from '../../events/values.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { clipStart } from '../../text/printable.js'
import { readJson, remove } from '../files.js'
import { makeFolder } from '../home/folders.js'
import { lastPassFile, type SchedulerKind, type TimerPlan, type TimerState, type Timers } from '../ports/timers.js'
import { cron } from './cron.js'
import { launchd } from './launchd.js'
import { launcher, type Settings, settingsNow, settingsSchema, timerPaths } from './launcher.js'
import { readIfThere, type Scheduler } from './scheduler.js'
import { hasSystemd, systemd } from './systemd.js'

const schedulers = { systemd, launchd, cron }
const lastPassSchema = z.object({ at: timeSchema, problems: z.array(z.string()) })

/** The settings can be written again, so a file that does not read counts as absent. */
function installed(home: string): Settings | undefined {
  return settingsSchema.safeParse(readJson(timerPaths(home).settings)).data
}

/** The job is named after its home, so that each home can have one. */
function schedulerOf(home: string, kind: SchedulerKind): Scheduler {
  if (/\p{Cc}/u.test(home)) throw new Failure('timer', 'The home’s path has a control character. Move it with --home.')
  const name = `shiftledger-${hash('sha256', home).slice(0, 6)}`
  return schedulers[kind](name, timerPaths(home).script)
}

async function kindOf(home: string, named: SchedulerKind | undefined): Promise<SchedulerKind> {
  const kind = named ?? installed(home)?.kind
  if (kind) return kind
  if (process.platform === 'darwin') return 'launchd'
  return (await hasSystemd()) ? 'systemd' : 'cron'
}

function planOf(home: string, settings: Settings): TimerPlan {
  const { script, env } = timerPaths(home)
  const files = [{ path: script, text: launcher(home, settings) }, ...schedulerOf(home, settings.kind).files]
  return { kind: settings.kind, files, envFile: env }
}

async function uninstall(home: string, kind: SchedulerKind): Promise<string[]> {
  const [scheduler, paths] = [schedulerOf(home, kind), timerPaths(home)]
  const removed: string[] = []
  for (const { path } of scheduler.files) if ((await scheduler.read(path)) !== undefined) removed.push(path)
  if (removed.length > 0 || (await scheduler.isActive())) await scheduler.disarm()
  if (installed(home)?.kind !== kind) return removed
  await Promise.all([paths.script, paths.settings, paths.log].map(remove))
  return [...removed, paths.script]
}

async function install(home: string, settings: Settings): Promise<TimerPlan> {
  const [plan, paths, before] = [planOf(home, settings), timerPaths(home), installed(home)]
  await makeFolder(home, paths.folder)
  await writeFileAtomic(paths.script, launcher(home, settings), { mode: 0o700 })
  await schedulerOf(home, settings.kind).arm()
  await writeFileAtomic(paths.settings, JSON.stringify(settings), { mode: 0o600 })
  // Only once the new one works, so that a failed change leaves a timer.
  if (before && before.kind !== settings.kind) await uninstall(home, before.kind)
  return plan
}

async function inspect(home: string): Promise<TimerState> {
  const [paths, settings] = [timerPaths(home), installed(home)]
  const lastPass = lastPassSchema.safeParse(readJson(join(home, lastPassFile))).data ?? null
  if (!settings) return { kind: null, active: false, stale: [], lastPass, log: '' }
  const scheduler = schedulerOf(home, settings.kind)
  const stale: string[] = []
  for (const { path, text } of planOf(home, settings).files) {
    if ((await (path === paths.script ? readIfThere : scheduler.read)(path)) !== text) stale.push(path)
  }
  const log = clipStart((await readIfThere(paths.log))?.trim() ?? '', limits.outputChars)
  return { kind: settings.kind, active: await scheduler.isActive(), stale, lastPass, log }
}

export function openTimers(home: string): Timers {
  return {
    plan: async (kind) => planOf(home, settingsNow(await kindOf(home, kind))),
    install: async (kind) => install(home, settingsNow(await kindOf(home, kind))),
    uninstall: async (kind) => uninstall(home, await kindOf(home, kind)),
    inspect: () => inspect(home),
  }
}
