import type { Mind } from '../../adapters/ports/mind.js'
import { isKnown } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { type Session, sessionsProjection } from '../../projections/attention/sessions.js'
import { type Run, recordsOf } from '../../projections/automations/state.js'
import { clip, shortTime } from '../../projections/text.js'
import { automationsOf } from '../automations/journal.js'
import { type Handle, handleOf } from '../handle.js'
import { registryOf } from '../registry.js'
import type { World } from '../world.js'
import { residuesOf } from './desk.js'
import { isShared } from './privacy.js'

/** A session that has ended, and is read only if it is chosen. */
export interface Ended {
  id: string
  endedAt: string
  /** The shift that it was part of; null for an automation's run. */
  slot: string | null
  read(): Promise<Session>
}

async function sessionsIn({ journal }: Handle): Promise<Map<string, Session>> {
  const state = sessionsProjection.initial()
  for await (const event of journal.log.read()) if (isKnown(event)) sessionsProjection.evolve(state, event)
  return state.sessions
}

/** These sessions of one shift, whose ledger is read at most once. */
export function endedIn(slot: string, sessions: Pick<Ended, 'id' | 'endedAt'>[], open: () => Promise<Handle>): Ended[] {
  let all: Promise<Map<string, Session>> | undefined
  async function read(id: string): Promise<Session> {
    all ??= open().then(sessionsIn)
    const session = (await all).get(id)
    if (session) return session
    throw new Failure('no-session', `The ledger of ${slot} no longer holds the lease ${id}.`)
  }
  return sessions.map((session) => ({ ...session, slot, read: () => read(session.id) }))
}

async function sessionOf(
  world: World,
  mind: Mind,
  { run, slug, status, reason, startedAt, document }: Run,
): Promise<Session> {
  return {
    id: run,
    origin: `automation ${slug}, run of ${shortTime(startedAt)}`,
    voice: `run ${run}`,
    repos: [],
    outputs: [{ automation: slug, file: document ?? `the run ${run}`, private: !(await isShared(world, mind, slug)) }],
    ideas: [],
    notChecked: [],
    failures: status === 'ok' ? [] : [{ reason: `${slug}: ${reason}`, output: '' }],
    text: clip((document && (await mind.read(document))) ?? '', limits.taskBytes),
  }
}

/** The sessions of a Mind's shifts and automations, the latest to end first. */
export async function endedSessions(world: World, mind: Mind): Promise<Ended[]> {
  const claims = await registryOf(world).copy(({ claims }) => claims)
  const ofShifts = (await residuesOf(world, mind)).flatMap(({ slot, sessions }) => {
    const claim = claims.get(slot)
    return claim ? endedIn(slot, sessions, () => handleOf(world, claim)) : []
  })
  const records = await automationsOf(world).copy((automations) => recordsOf(automations, mind.root))
  const ofRuns = records
    .flatMap(({ runs }) => runs)
    .flatMap((run): Ended | [] =>
      run.endedAt && run.supervisor
        ? { id: run.run, endedAt: run.endedAt, slot: null, read: () => sessionOf(world, mind, run) }
        : [],
    )
  return [...ofShifts, ...ofRuns].sort((a, b) => Date.parse(b.endedAt) - Date.parse(a.endedAt))
}
