import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Mind } from '../../adapters/ports/mind.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import type { Run } from '../../projections/automations/state.js'
import { automationCommand } from '../../projections/command-line.js'
import { type Account, accountOf } from '../session.js'
import type { World } from '../world.js'
import { recordNow } from './journal.js'
import { findAutomation } from './survey.js'

export interface RunDetail extends Run {
  /** The output document's text; null when there is none, or it has been deleted. */
  output: string | null
  folder: string
  transcript: Account | null
}

export function runFolder({ home }: World, run: string): SessionFolder {
  return home.session('_runs', run)
}

/** The run whose id ends like this, else the newest that started anything. It outlives its manifest. */
export async function runOf(world: World, mind: Mind, slug: string, id?: string): Promise<Run> {
  const { runs } = await recordNow(world, { mind: mind.root, slug })
  const run = runs.findLast((it) => (id === undefined ? it.setting : it.run.endsWith(id.toUpperCase())))
  if (run) return run
  if (runs.length === 0) await findAutomation(world, mind, slug)
  const cause = id === undefined ? 'has not run on this machine' : `has no run ${quoted(id)}`
  throw new Failure('no-run', `${slug} ${cause}. \`${automationCommand('show', slug)}\` lists its runs.`)
}

/** One run with its output document and its transcript, while it runs or afterwards. */
export async function showRun(world: World, mind: Mind, slug: string, id?: string): Promise<RunDetail> {
  const run = await runOf(world, mind, slug, id)
  const folder = runFolder(world, run.run)
  return {
    ...run,
    output: (run.document && (await mind.read(run.document))) ?? null,
    folder: folder.path,
    transcript: run.setting && (await accountOf(world, folder, run.setting.kind)),
  }
}
