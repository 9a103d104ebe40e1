import type { Fire, Schedule, Terms } from '../../events/home/automations.js'
import type { Usage } from '../../events/session.js'
import type { Delivery } from '../../events/shift/orchestrator.js'
import type { ProcessId } from '../../events/values.js'

type RunStatus = 'running' | 'ok' | 'failed' | 'timeout' | 'blocked' | 'missed' | 'orphaned'

/** Which automation: the root of its Mind, and its manifest's stem. */
export interface AutomationRef {
  mind: string
  slug: string
}

export interface Run extends AutomationRef {
  run: string
  title: string
  /** Null for a run by hand. */
  fire: Fire | null
  status: RunStatus
  /** The result's opening sentence, or what went wrong. */
  reason: string
  startedAt: string
  endedAt: string | null
  usage: Usage
  /** The folder and the kind of agent that were approved for it; null when it was skipped. */
  setting: { outputDir: string; kind: Terms['agent']['kind'] } | null
  /** The output document's path in the Mind. */
  document: string | null
  supervisor: ProcessId | null
  process: ProcessId | null
  killed: boolean
  deliveries: Delivery[]
}

interface Approval {
  terms: Terms
  fingerprint: string
  /** The schedule that the person saw, which a later one is compared with. */
  schedule: Schedule | null
  at: string
}

export interface AutomationRecord extends AutomationRef {
  approval: Approval | null
  schedule: Schedule | null
  /** Every fire up to this moment is accounted for. */
  settledTo: number
  /** The newest, oldest first. */
  runs: Run[]
  /** The run that blocks this automation until a person clears it. */
  orphan: Run | null
}

/** What the home ledger says of automations. */
export interface Automations {
  records: Map<string, AutomationRecord>
  /** The one run in progress on this machine. */
  live: Run | null
}

export function keyOf({ mind, slug }: AutomationRef): string {
  return `${mind}\n${slug}`
}

export function recordOf({ records }: Automations, ref: AutomationRef): AutomationRecord {
  const { mind, slug } = ref
  return records.get(keyOf(ref)) ?? { mind, slug, approval: null, schedule: null, settledTo: 0, runs: [], orphan: null }
}

export function recordsOf({ records }: Automations, root: string): AutomationRecord[] {
  return [...records.values()].filter(({ mind }) => mind === root)
}

export function liveRunOf({ live }: Automations, ref: AutomationRef): Run | undefined {
  return live && keyOf(live) === keyOf(ref) ? live : undefined
}

export function findRun(automations: Automations, ref: AutomationRef & { run: string }): Run | undefined {
  const { runs, orphan } = recordOf(automations, ref)
  return (
    [automations.live, orphan].find((run): run is Run => run?.run === ref.run) ??
    runs.findLast(({ run }) => run === ref.run)
  )
}
