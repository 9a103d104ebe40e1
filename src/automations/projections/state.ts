import type { Delivery } from '../../events/orchestrator.js'
import type { Usage } from '../../events/session.js'
import type { ProcessId } from '../../events/values.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import { evolveBy, type Projection } from '../../projections/projection.js'
import type { Fire, Schedule, Terms } from '../events.js'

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

function getOrAdd(automations: Automations, ref: AutomationRef): AutomationRecord {
  const record = recordOf(automations, ref)
  automations.records.set(keyOf(ref), record)
  return record
}

function addRun(record: AutomationRecord, { at, data }: LedgerEvent<'run.granted' | 'run.skipped'>): Run {
  const { mind, slug, fire } = data
  const run: Run = {
    mind,
    slug,
    run: data.run,
    title: slug,
    fire,
    status: 'running',
    reason: '',
    startedAt: at,
    endedAt: null,
    usage: { tokens: null, cacheReadTokens: null, costUsd: null },
    setting: null,
    document: null,
    supervisor: null,
    process: null,
    killed: false,
    deliveries: [],
  }
  if (fire) record.settledTo = Math.max(record.settledTo, Date.parse(fire.due))
  if (record.runs.push(run) > limits.runsRemembered) record.runs.shift()
  return run
}

export const automationsProjection: Projection<Automations> = {
  name: 'automations',
  initial: () => ({ records: new Map(), live: null }),
  evolve: evolveBy<Automations>({
    'automation.approved'(automations, { at, data }) {
      const { terms, fingerprint, schedule } = data
      getOrAdd(automations, data).approval = { terms, fingerprint, schedule, at }
    },
    'automation.scheduled'(automations, { at, data }) {
      const record = getOrAdd(automations, data)
      record.schedule = data.schedule
      record.settledTo = Math.max(record.settledTo, Date.parse(at))
    },
    'automation.removed'(automations, { data }) {
      Object.assign(getOrAdd(automations, data), { approval: null, schedule: null })
    },
    'run.granted'(automations, event) {
      const record = getOrAdd(automations, event.data)
      const terms = record.approval?.terms
      const setting = terms ? { outputDir: terms.outputDir, kind: terms.agent.kind } : null
      const { title, supervisor } = event.data
      automations.live = Object.assign(addRun(record, event), { title, supervisor, setting })
    },
    'run.skipped'(automations, event) {
      const { status, reason } = event.data
      Object.assign(addRun(getOrAdd(automations, event.data), event), { status, reason, endedAt: event.at })
    },
    'run.spawned'(automations, { data }) {
      const run = findRun(automations, data)
      if (run) run.process = data.process
    },
    'run.killed'(automations, { data }) {
      const [run, record] = [findRun(automations, data), recordOf(automations, data)]
      if (run) run.killed = true
      if (record.orphan?.run === data.run) record.orphan = null
    },
    'run.ended'(automations, { at, data }) {
      const run = findRun(automations, data)
      if (!run) return
      const { status, reason, usage, document } = data
      Object.assign(run, { status, reason, usage, document, endedAt: at })
      if (automations.live?.run === run.run) automations.live = null
      if (status === 'orphaned' && !run.killed) getOrAdd(automations, data).orphan = run
    },
    'run.notified'(automations, { data }) {
      const run = findRun(automations, data)
      if (run) run.deliveries = data.deliveries
    },
  }),
}
