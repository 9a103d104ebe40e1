import { second } from '../../limits.js'
import type { Standing } from '../../projections/shift/standing.js'
import type { BoardTask } from '../../server/evening-routes.js'
import type { ReplyOf } from '../../server/route.js'
import { type Routes, routes } from '../../server/routes.js'
import { call } from '../data/api.js'
import { type Reply, useReply } from '../data/use-reply.js'
import { useStored } from '../data/use-stored.js'
import { type Listing, versionOf } from '../shifts.js'

export type Tasks = ReplyOf<Routes['tasks']>

/** A task's file may be edited at any time, and no ledger tells of that. */
const pollEveryMs = 15 * second
const runnable: Standing[] = ['waiting', 'skipped', 'sent back', 'unfinished', 'abandoned']

export function useTasks(listing: Listing): Reply<Tasks> {
  return useReply(() => call(routes.tasks, {}), [versionOf(listing)], pollEveryMs)
}

/** The next night's tasks: those that `start` would carry over, as the person has changed them in this tab. */
export interface Night {
  tasks: BoardTask[]
  canTake(task: BoardTask): boolean
  add(...ids: string[]): void
  remove(id: string): void
  swap(index: number, other: number): void
  clear(): void
}

const untouched = { order: [] as string[], removed: [] as string[] }

export function useNight({ tasks: all, carried }: Tasks): Night {
  const [{ order, removed }, store] = useStored('tonight', untouched)
  const canTake = ({ id, path, standing }: BoardTask) =>
    path !== null && (runnable.includes(standing) || carried.tasks.includes(id))
  const wanted = [...new Set([...order, ...carried.tasks])].filter((id) => !removed.includes(id))
  const tasks = wanted.flatMap((id) => all.find((task) => task.id === id && canTake(task)) ?? [])
  const ids = tasks.map(({ id }) => id)
  return {
    tasks,
    canTake,
    add: (...more) => store({ order: [...wanted, ...more], removed: removed.filter((id) => !more.includes(id)) }),
    remove: (id) => store({ order: wanted.filter((it) => it !== id), removed: [...removed, id] }),
    swap(index, other) {
      const swapped = ids.map((id, at) => (at === index ? ids[other] : at === other ? ids[index] : id) ?? id)
      store({ order: swapped, removed })
    },
    clear: () => store(untouched),
  }
}
