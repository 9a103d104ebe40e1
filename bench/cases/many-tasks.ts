import { type Case, median, type Row, ratio } from '../measure.js'
import { mergeAll } from '../nights.js'

function perTask(tasks: number): { ms: number; events: number } {
  const { ms, events } = mergeAll(tasks)
  return { ms: ms / tasks, events: events / tasks }
}

/** The long shifts run once, each between two short ones. */
export const manyTasks: Case = async () => {
  const few = [perTask(10)]
  return [40, 200].flatMap((tasks): Row[] => {
    const many = perTask(tasks)
    few.push(perTask(10))
    return (['ms', 'events'] as const).map((measure) => ({
      work: `${measure === 'ms' ? 'Time' : 'Events'} for each of ${tasks} merged tasks`,
      ...ratio([many[measure]], [median(few.slice(-2).map((it) => it[measure]))], 'at 10', measure),
      atMost: 1.2,
    }))
  })
}
