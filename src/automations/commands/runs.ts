import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Ports } from '../../commands/ports.js'
import { homeLedger } from '../../commands/registry.js'
import { type Account, accountOf } from '../../commands/review/sessions.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import type { Journal } from '../../store/log.js'
import { automationCommand } from '../../text/shell.js'
import {
  type AutomationRecord,
  type AutomationRef,
  type Automations,
  automationsProjection,
  type Run,
  recordOf,
} from '../projections/state.js'
import { findAutomation } from './manifests.js'

export function automationsOf(ports: Ports): Journal<Automations> {
  return ports.journal(homeLedger(ports), automationsProjection)
}

export async function recordNow(ports: Ports, ref: AutomationRef): Promise<AutomationRecord> {
  return automationsOf(ports).copy((automations) => recordOf(automations, ref))
}

export interface RunDetail extends Run {
  /** The output document's text; null when there is none, or it has been deleted. */
  output: string | null
  folder: string
  transcript: Account | null
}

export function runFolder({ home }: Ports, run: string): SessionFolder {
  return home.session('_runs', run)
}

/** The run whose id ends like this, else the newest that started anything. It outlives its manifest. */
export async function runOf(ports: Ports, mind: Mind, slug: string, id?: string): Promise<Run> {
  const { runs } = await recordNow(ports, { mind: mind.root, slug })
  const run = runs.findLast((it) => (id === undefined ? it.setting : it.run.endsWith(id.toUpperCase())))
  if (run) return run
  if (runs.length === 0) await findAutomation(ports, mind, slug)
  const cause = id === undefined ? 'has not run on this machine' : `has no run ${quoted(id)}`
  throw new Failure('no-run', `${slug} ${cause}. \`${automationCommand('show', slug)}\` lists its runs.`)
}

/** One run with its output document and its transcript, while it runs or afterwards. */
export async function showRun(ports: Ports, mind: Mind, slug: string, id?: string): Promise<RunDetail> {
  const run = await runOf(ports, mind, slug, id)
  const folder = runFolder(ports, run.run)
  return {
    ...run,
    output: (run.document && (await mind.read(run.document))) ?? null,
    folder: folder.path,
    transcript: run.setting && (await accountOf(ports, folder, run.setting.kind)),
  }
}
