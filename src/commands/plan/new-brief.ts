import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { createFile } from '../../adapters/scaffold.js'
import { slotAfter } from '../../documents/mind-files.js'
import { nearest, quoted } from '../../documents/spelling.js'
import { briefTemplate } from '../../documents/templates/brief.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { minute } from '../../limits.js'
import { childrenOf } from '../../rules/plan/stack.js'
import { isoTime } from '../../text/wording.js'
import type { Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { earlierWork } from './facts.js'
import { recordPath } from './read-brief.js'

interface BriefRequest {
  /** Left out, the next free one. */
  slot?: string
  /** Ids or paths. */
  tasks: string[]
  reviewAt: string
  mergeCap: number
}

interface NewBrief {
  slot: string
  /** In the Mind. */
  path: string
  file: string
  dispatched: string
  /** Their paths. */
  tasks: string[]
  /** Tasks that it does not name, and that are ready to go on from an earlier shift. */
  awaited: { id: string; path: string; slot: string }[]
}

const offeredDrafts = 10

function namedTasks(names: string[], paths: Map<string, string>): string[] {
  const ids = new Set(names.map(taskIdOf))
  return [...ids].map((id) => {
    const path = paths.get(id)
    if (path !== undefined) return path
    const meant = nearest(id, [...paths.keys()])
    const mend = meant ? `Did you mean ${meant}?` : 'Write it first, with `shiftledger task new`.'
    throw new Failure('no-task', `There is no task ${quoted(id)} in draft/ or active/. ${mend}`)
  })
}

/** A home holds each slot once, whichever Mind it came from. */
export async function nextSlot(ports: Ports, mind: Mind): Promise<string> {
  const now = ports.clock.now()
  let slot = slotAfter((await mind.slots()).at(-1), now)
  const { claims } = await registryOf(ports).state()
  while (claims.has(slot)) slot = slotAfter(slot, now)
  return slot
}

function slotNamed(written: string, claimed: ReadonlyMap<string, unknown>): string {
  const slot = written.replace(/^batches\//, '').replace(/\.md$/, '')
  if (!/^[A-Za-z0-9][\w.-]{0,79}$/.test(slot)) {
    throw new Failure(
      'usage',
      `A slot is letters, digits, dots and dashes, such as 2026-11-04-am, not ${quoted(written)}.`,
    )
  }
  if (!claimed.has(slot)) return slot
  throw new Failure('slot-taken', `This home has run a shift named ${slot}. Leave out the slot to get a free one.`)
}

/** Writes a starting point for a brief in the person's checkout, with likely tasks commented out. */
export async function newBrief(ports: Ports, mind: Mind, request: BriefRequest): Promise<NewBrief> {
  const now = ports.clock.now()
  const catalog = await mind.catalog(await mind.config())
  // A draft that was never committed stays behind when its task moves, so one id can have two files.
  const paths = new Map(catalog.tasks.map(({ id, path }) => [id, path]))
  const named = namedTasks(request.tasks, paths)
  const { claims } = await registryOf(ports).state()
  const slot = request.slot === undefined ? await nextSlot(ports, mind) : slotNamed(request.slot, claims)
  const earlier = await earlierWork(ports, { mind: mind.root, slot })
  const children = childrenOf(earlier, named.map(taskIdOf))
  const tasks = [...named, ...children.flatMap((id) => paths.get(id) ?? [])]
  const awaited = [...paths].flatMap(([id, path]) => {
    const work = earlier.get(id)
    return work?.awaited && !tasks.includes(path) ? { id, path, slot: work.slot } : []
  })
  const open =
    tasks.length > 0
      ? []
      : [...paths].flatMap(([id, path]) =>
          catalog.complete.has(id) || earlier.get(id)?.state === 'dropped' ? [] : path,
        )
  const candidates = [...new Set([...awaited.map(({ path }) => path), ...open.slice(0, offeredDrafts)])]
  const [path, dispatched] = [recordPath(slot), isoTime(now - (now % minute))]
  const file = join(mind.root, path)
  const text = briefTemplate({ ...request, slot, dispatched, tasks, candidates })
  if (await createFile(file, text)) return { slot, path, file, dispatched, tasks, awaited }
  throw new Failure('exists', `${path} exists already. Edit it, or leave out the slot to get a free one.`)
}
