import type { LedgerEvent } from '../../events/vocabulary.js'
import { evolveBy, type Projection } from '../../projections/projection.js'
import type { Evidence } from '../events.js'

/** What one session of an agent left to reflect on. A `reflect` command gets it as JSON. */
export interface Session extends Pick<Evidence, 'origin' | 'voice' | 'repos' | 'outputs'> {
  id: string
  ideas: string[]
  notChecked: string[]
  failures: { reason: string; output: string }[]
  /** Its last word, or an automation's whole output. */
  text: string
}

interface Sessions {
  slot: string
  repos: Map<string, string[]>
  /** By lease. */
  sessions: Map<string, Session>
  /** Each task's latest work lease, which answers for what a plain witness or check finds. */
  workLeases: Map<string, string>
  outputs: Map<string, string>
}

function failureOf({ outputs }: Sessions, { data }: LedgerEvent<'lease.reaped'>): Session['failures'] {
  if (data.verdict?.passed === false) return [{ reason: 'its work did not pass', output: data.verdict.output }]
  const isFailure = data.outcome === 'dead' || data.outcome === 'refused' || data.outcome === 'runaway'
  return isFailure ? [{ reason: data.reason, output: outputs.get(data.lease) ?? '' }] : []
}

/** A shift's ledger by session. The shift's own state keeps only what each task came to. */
export const sessionsProjection: Projection<Sessions> = {
  name: 'sessions',
  initial: () => ({ slot: '', repos: new Map(), sessions: new Map(), workLeases: new Map(), outputs: new Map() }),
  evolve: evolveBy<Sessions>({
    'shift.opened'(state, { data }) {
      state.slot = data.slot
    },
    'task.recorded'({ repos }, { data }) {
      repos.set(data.task, data.repos)
    },
    'lease.granted'({ slot, repos, sessions, workLeases }, { data: { task, lease, role, agent } }) {
      if (role === 'work') workLeases.set(task, lease)
      if (!agent) return
      const from = { origin: `task ${task}, slot ${slot}`, voice: `task ${task}`, repos: repos.get(task) ?? [] }
      sessions.set(lease, { id: lease, ...from, outputs: [], ideas: [], notChecked: [], failures: [], text: '' })
    },
    'worker.reported'({ sessions }, { data: { lease, line } }) {
      const session = sessions.get(lease)
      if (!session) return
      if (line.kind === 'idea') session.ideas.push(line.text)
      if (line.kind === 'proof') session.notChecked = line.notChecked ? [line.notChecked] : []
      if (line.kind === 'done') session.text = line.text ?? ''
    },
    'worker.exited'({ outputs }, { data }) {
      outputs.set(data.lease, data.output)
    },
    'lease.reaped'(state, event) {
      const { task, lease } = event.data
      const session = state.sessions.get(lease) ?? state.sessions.get(state.workLeases.get(task) ?? '')
      session?.failures.push(...failureOf(state, event))
    },
  }),
}
