import { equal } from 'node:assert/strict'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { type Case, ratio, scratch } from '../measure.js'
import { bareStart, workplace } from '../workplace.js'

/** Workers run one at a time, and each marks its own start and end, so nothing between the two is left out. */
export const handOver: Case = async ({ rounds }) => {
  const marks = scratch()
  const mark = (moment: string) => `: > "${marks}/$SHIFTLEDGER_TASK.${moment}"`
  const tasks = rounds + 1
  const worker = `${mark('start')}; sleep 2; ${mark('end')}`
  // A witness would be one more session between two workers.
  const place = workplace({ tasks, worker, witnessed: false, terms: { 'max-workers': 1, 'max-sessions': tasks } })
  place.cli('run', 'night')

  const timesOf = (moment: string) =>
    readdirSync(marks)
      .filter((name) => name.endsWith(moment))
      .map((name) => statSync(join(marks, name)).mtimeMs)
      .sort((a, b) => a - b)
  const [starts, ends] = [timesOf('start'), timesOf('end')]
  equal(ends.length, tasks)
  const gaps = starts.slice(1).map((start, index) => start - ends[index])
  return [
    { work: 'A worker’s end to the next’s start', ...ratio(gaps, gaps.map(bareStart), '`node -e 0`', 'ms'), atMost: 5 },
  ]
}
