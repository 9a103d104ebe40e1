/** A scenario written by hand: whatever is left out is as mild as can be. */
export function plainScenario({ brief = {}, tasks = [{}], faults = [], ...rest } = {}) {
  const caps = { maxWorkers: 2, maxSessions: 8, mergeCap: 1, tokenBudget: null, costBudget: null, packets: 1 }
  const task = { type: 'bug', repos: ['app'], tier: 'glance', witness: 'command', attempts: [], verdicts: [] }
  return {
    brief: { window: 'long', issue: true, ...caps, ...brief },
    tasks: tasks.map((fields) => ({ ...task, ...fields })),
    faults: faults.map((fields) => ({ nth: 0, later: 0, size: 0, lingers: false, ...fields })),
    watcher: 'run',
    heart: false,
    mergeQueue: false,
    queueTakes: 1500,
    dice: 1,
    watchesState: true,
    ...rest,
  }
}

export function dataOf({ ledger }, type) {
  return ledger.lines.flatMap(({ event }) => (event.type === type ? event.data : []))
}
