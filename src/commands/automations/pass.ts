import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { messageOf } from '../../failure.js'
import type { AutomationRef } from '../../projections/automations/state.js'
import { queueOf, settleMind } from '../../rules/automations/fires.js'
import { registeredMinds } from '../registry.js'
import { actorOf, type World } from '../world.js'
import { writeHistory } from './conclude.js'
import { automationsOf, recordNow } from './journal.js'
import { frequencyNotice } from './list.js'
import { keepPrivate } from './privacy.js'
import { recoverRun } from './recover.js'
import { type Found, survey } from './survey.js'

/** What a pass did about one automation, or has to say of it. */
interface AutomationNote extends AutomationRef {
  action: 'started' | 'running' | 'queued' | 'blocked' | 'missed' | 'orphaned' | 'broken' | 'notice'
  reason: string
}

/** What went wrong with one Mind, and cost no other its turn. */
export interface Mishap {
  mind: string
  error: string
}

export interface AutomationPass {
  automations: AutomationNote[]
  failures: Mishap[]
}

function note({ mind, slug }: AutomationRef, action: AutomationNote['action'], reason: string): AutomationNote {
  return { mind, slug, action, reason }
}

/** What stays wrong until a person acts, and so is said on every pass. */
async function standingNotes(world: World, found: Found): Promise<AutomationNote[]> {
  const sharing = await keepPrivate(world, found)
  const record = await recordNow(world, found)
  const notices = [sharing?.advice ?? [], frequencyNotice(record, found.manifest?.schedule ?? null) ?? []].flat()
  return [
    ...(record.orphan ? [note(found, 'orphaned', record.orphan.reason)] : []),
    ...(!found.manifest && 'code' in found.terms ? [note(found, 'broken', found.terms.reason)] : []),
    ...notices.map((notice) => note(found, 'notice', notice)),
  ]
}

/** Records what will never run, and returns the Mind's manifests. */
async function tendMind(world: World, mind: Mind, pass: AutomationPass): Promise<Found[]> {
  const manifests = await survey(world, mind)
  const events = await automationsOf(world).transact(actorOf(world, 'dispatcher'), (automations, now) =>
    settleMind(automations, mind.root, manifests, now, world.newId),
  )
  const skips = events.flatMap((event) => (event.type === 'run.skipped' ? [event.data] : []))
  pass.automations.push(...skips.map((skip) => note(skip, skip.status, skip.reason)))
  for (const found of manifests) {
    try {
      pass.automations.push(...(await standingNotes(world, found)))
      if (found.manifest && skips.some(({ slug }) => slug === found.slug)) await writeHistory(world, found)
    } catch (error) {
      pass.failures.push({ mind: mind.root, error: `${found.slug}: ${messageOf(error)}` })
    }
  }
  return manifests
}

/** Tends every registered Mind's automations, and starts a supervisor if one is due. It never waits for a run. */
export async function passAutomations(world: World): Promise<AutomationPass> {
  const pass: AutomationPass = { automations: [], failures: [] }
  const fail = (mind: string) => (error: unknown) => void pass.failures.push({ mind, error: messageOf(error) })
  await recoverRun(world).catch(fail(world.home.path))
  if (await world.home.stopFile()) return pass
  const manifests: Found[] = []
  for (const [root, config] of await registeredMinds(world)) {
    manifests.push(...((await tendMind(world, world.mind(root, config), pass).catch(fail(root))) ?? []))
  }
  const automations = await automationsOf(world).state()
  const { live } = automations
  const queue = queueOf(automations, manifests, world.clock.now())
  if (live) pass.automations.push(note(live, 'running', `since ${live.startedAt}`))
  else if (queue.length > 0)
    await world.processes.detach(['supervise-run'], join(world.home.path, '_runs', 'supervisor.log'))
  const action = (place: number): AutomationNote['action'] => (live || place > 0 ? 'queued' : 'started')
  pass.automations.push(...queue.map(({ candidate, fire }, place) => note(candidate, action(place), `due ${fire.due}`)))
  return pass
}
