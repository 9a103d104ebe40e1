import type { Mind } from '../../adapters/ports/mind.js'
import { automationsOf } from '../../automations/commands/runs.js'
import { type Run, recordsOf } from '../../automations/projections/state.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { registryOf } from '../../commands/registry.js'
import { contextOf, type ShiftContext } from '../../commands/shift/context.js'
import { isKnown } from '../../events/vocabulary.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip } from '../../text/printable.js'
import { clauses, plural, shortTime } from '../../text/wording.js'
import { type Session, sessionsProjection } from '../projections/sessions.js'
import { inboxOf } from '../projections/state.js'
import { evidenceFrom, findingIn, findingsOf } from '../rules/findings.js'
import { reflectOn, refuseIntake } from '../rules/intake.js'
import { ask, empty, linesIn, type Outcome, outcomeOf, ran, type Step } from './chain.js'
import { attentionOf, inboxNow, isShared, type MindContext, shiftSummariesOf } from './context.js'

/** A session that has ended, and is read only if it is chosen. */
export interface Ended {
  id: string
  endedAt: string
  /** The shift that it was part of; null for an automation's run. */
  slot: string | null
  read(): Promise<Session>
}

async function sessionsIn({ journal }: ShiftContext): Promise<Map<string, Session>> {
  const state = sessionsProjection.initial()
  for await (const event of journal.log.read()) if (isKnown(event)) sessionsProjection.evolve(state, event)
  return state.sessions
}

/** These sessions of one shift, whose ledger is read at most once. */
export function endedIn(
  slot: string,
  sessions: Pick<Ended, 'id' | 'endedAt'>[],
  open: () => Promise<ShiftContext>,
): Ended[] {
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
  ports: Ports,
  mind: Mind,
  { run, slug, status, reason, startedAt, document }: Run,
): Promise<Session> {
  return {
    id: run,
    origin: `automation ${slug}, run of ${shortTime(startedAt)}`,
    voice: `run ${run}`,
    repos: [],
    outputs: [{ automation: slug, file: document ?? `the run ${run}`, private: !(await isShared(ports, mind, slug)) }],
    ideas: [],
    notChecked: [],
    failures: status === 'ok' ? [] : [{ reason: `${slug}: ${reason}`, output: '' }],
    text: clip((document && (await mind.read(document))) ?? '', limits.taskBytes),
  }
}

/** The sessions of a Mind's shifts and automations, the latest to end first. */
export async function endedSessions(ports: Ports, mind: Mind): Promise<Ended[]> {
  const claims = await registryOf(ports).copy(({ claims }) => claims)
  const ofShifts = (await shiftSummariesOf(ports, mind)).flatMap(({ slot, sessions }) => {
    const claim = claims.get(slot)
    return claim ? endedIn(slot, sessions, () => contextOf(ports, claim)) : []
  })
  const records = await automationsOf(ports).copy((automations) => recordsOf(automations, mind.root))
  const ofRuns = records
    .flatMap(({ runs }) => runs)
    .flatMap((run): Ended | [] =>
      run.endedAt && run.supervisor
        ? { id: run.run, endedAt: run.endedAt, slot: null, read: () => sessionOf(ports, mind, run) }
        : [],
    )
  return [...ofShifts, ...ofRuns].sort((a, b) => Date.parse(b.endedAt) - Date.parse(a.endedAt))
}

interface Tally {
  sessions: number
  added: number
  /** Found, but like something dismissed. */
  passed: number
  /** Found, but past what one session may add. */
  cut: number
}

async function reflectOne(mindContext: MindContext, ended: Ended, tally: Tally): Promise<void> {
  const { ports, mind, settings } = mindContext
  const session = await ended.read()
  const { command } = settings.reflect
  const findings = command ? linesIn(await ask(mindContext, command, session)).map(findingIn) : findingsOf(session)
  // Masked before it is cut, so that no secret is left in part.
  const found = evidenceFrom(
    session,
    findings.map(({ kind, text }) => ({ kind, text: ports.mask(text) })),
  )
  const kept = found.slice(0, limits.itemsAtOnce)
  const events = await attentionOf(ports).transact(actorOf(ports, 'dispatcher'), (attention) => {
    const refused = refuseIntake(inboxOf(attention, mind.root))
    if (refused) throw new Failure(refused.code, refused.reason)
    return reflectOn(attention, mind.root, session.id, kept)
  })
  const added = events.filter(({ type }) => type === 'item.added').length
  tally.sessions++
  tally.added += added
  tally.passed += kept.length - added
  tally.cut += found.length - kept.length
}

/** A session that could not be reflected stays unseen, for the next chain. */
async function reflect(mindContext: MindContext, sessions: Ended[]): Promise<Outcome> {
  const tally: Tally = { sessions: 0, added: 0, passed: 0, cut: 0 }
  const troubles: string[] = []
  for (const ended of sessions)
    await reflectOne(mindContext, ended, tally).catch((error) => troubles.push(messageOf(error)))
  const done = clauses(
    `${plural(tally.added, 'item')} from ${plural(tally.sessions, 'session')}`,
    tally.passed > 0 && `${tally.passed} left out, as dismissed or already there`,
    tally.cut > 0 && `${tally.cut} left out, past ${limits.itemsAtOnce} from one session`,
  )
  return outcomeOf(done, troubles)
}

/** Reflects at most `most` of the sessions on offer, which come latest first, passing over those already seen. */
export function reflectStep(
  mindContext: MindContext,
  offered: () => Promise<Ended[]>,
  most = Number.POSITIVE_INFINITY,
): Step {
  return {
    name: 'reflect',
    enabled: mindContext.settings.reflect.enabled,
    async run(dryRun) {
      const { reflected } = await inboxNow(mindContext.ports, mindContext.mind)
      const unseen = (await offered()).filter(({ id }) => !reflected.has(id)).slice(0, most)
      if (unseen.length === 0) return empty('no unseen session')
      return dryRun ? ran(`would read ${plural(unseen.length, 'session')}`) : reflect(mindContext, unseen.reverse())
    },
  }
}
