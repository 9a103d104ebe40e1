import { type Case, ratio } from '../measure.js'
import { mergeAll } from '../nights.js'

const [tasks, workers] = [12, 4]
const seconds = { setup: 2, work: 1, check: 3, witness: 3 }
/** Three setups and each command once a task, with no worker ever idle. */
const idealMs = (1000 * tasks * (3 * seconds.setup + seconds.work + seconds.check + seconds.witness)) / workers

/** The commands sleep, so one round is steady enough. */
export const pace: Case = async () => {
  const { ms } = mergeAll(tasks, {
    work: `sleep ${seconds.work}; `,
    witness: `sleep ${seconds.witness}; `,
    repo: { setup: ['sleep', `${seconds.setup}`], check: ['sleep', `${seconds.check}`] },
  })
  return [{ work: '12 tasks to the last merge', ...ratio([ms], [idealMs], 'the commands alone', 'ms'), atMost: 1.5 }]
}
