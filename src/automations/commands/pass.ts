import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { registeredMinds } from '../../commands/registry.js'
import { messageOf } from '../../failure.js'
import type { AutomationRef } from '../projections/state.js'
import { queueOf, settleMind } from '../rules/fires.js'
import { writeHistory } from './conclude.js'
import { frequencyNotice } from './list.js'
import { type Found, readManifests } from './manifests.js'
import { keepPrivate } from './privacy.js'
import { recoverRun } from './recover.js'
import { automationsOf, recordNow } from './runs.js'

/** What a pass did about one automation, or has to say of it. */
interface AutomationNote extends AutomationRef {
  action: 'started' | 'running' | 'queued' | 'blocked' | 'missed' | 'orphaned' | 'broken' | 'notice'
  reason: string
}

/** What went wrong with one Mind, and cost no other its turn. */
export interface MindFailure {
  mind: string
  error: string
}

export interface AutomationPass {
  automations: AutomationNote[]
  failures: MindFailure[]
}

function note({ mind, slug }: AutomationRef, action: AutomationNote['action'], reason: string): AutomationNote {
  return { mind, slug, action, reason }
}

/** What stays wrong until a person acts, and so is said on every pass. */
async function standingNotes(ports: Ports, found: Found): Promise<AutomationNote[]> {
  const sharing = await keepPrivate(ports, found)
  const record = await recordNow(ports, found)
  const notices = [sharing?.advice ?? [], frequencyNotice(record, found.manifest?.schedule ?? null) ?? []].flat()
  return [
    ...(record.orphan ? [note(found, 'orphaned', record.orphan.reason)] : []),
    ...(!found.manifest && 'code' in found.terms ? [note(found, 'broken', found.terms.reason)] : []),
    ...notices.map((notice) => note(found, 'notice', notice)),
  ]
}

/** Records what will never run, and returns the Mind's manifests. */
async function tendMind(ports: Ports, mind: Mind, pass: AutomationPass): Promise<Found[]> {
  const manifests = await readManifests(ports, mind)
  const events = await automationsOf(ports).transact(actorOf(ports, 'dispatcher'), (automations, now) =>
    settleMind(automations, mind.root, manifests, now, ports.newId),
  )
  const skips = events.flatMap((event) => (event.type === 'run.skipped' ? [event.data] : []))
  pass.automations.push(...skips.map((skip) => note(skip, skip.status, skip.reason)))
  for (const found of manifests) {
    try {
      pass.automations.push(...(await standingNotes(ports, found)))
      if (found.manifest && skips.some(({ slug }) => slug === found.slug)) await writeHistory(ports, found)
    } catch (error) {
      pass.failures.push({ mind: mind.root, error: `${found.slug}: ${messageOf(error)}` })
    }
  }
  return manifests
}

/** Tends every registered Mind's automations, and starts a supervisor if one is due. It never waits for a run. */
export async function passAutomations(ports: Ports): Promise<AutomationPass> {
  const pass: AutomationPass = { automations: [], failures: [] }
  const fail = (mind: string) => (error: unknown) => void pass.failures.push({ mind, error: messageOf(error) })
  await recoverRun(ports).catch(fail(ports.home.path))
  if (await ports.home.stopFile()) return pass
  const manifests: Found[] = []
  for (const [root, config] of await registeredMinds(ports)) {
    manifests.push(...((await tendMind(ports, ports.mind(root, config), pass).catch(fail(root))) ?? []))
  }
  const automations = await automationsOf(ports).state()
  const { live } = automations
  const queue = queueOf(automations, manifests, ports.clock.now())
  if (live) pass.automations.push(note(live, 'running', `since ${live.startedAt}`))
  else if (queue.length > 0)
    await ports.processes.detach(['supervise-run'], join(ports.home.path, '_runs', 'supervisor.log'))
  const action = (place: number): AutomationNote['action'] => (live || place > 0 ? 'queued' : 'started')
  pass.automations.push(...queue.map(({ candidate, fire }, place) => note(candidate, action(place), `due ${fire.due}`)))
  return pass
}
