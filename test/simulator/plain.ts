const plainFault = (fields) => ({ point: '', nth: 0, later: 0, size: 0, lingers: false, ...fields })

function plainNight({ brief = {}, faults = [], reviewFaults = [], ...rest }) {
  const caps = { maxWorkers: 2, maxSessions: 8, mergeCap: 1, tokenBudget: null, costBudget: null, packets: 1 }
  return {
    brief: { window: 'long', issue: true, ...caps, ...brief },
    faults: faults.map(plainFault),
    /** These strike the person's commands in the review before it. */
    reviewFaults: reviewFaults.map(plainFault),
    ...rest,
  }
}

export function plainTask(fields) {
  const scripts = { attempts: [], verdicts: [], mornings: [] }
  return { type: 'bug', repos: ['app'], tier: 'glance', witness: 'command', night: 0, ...scripts, ...fields }
}

/** Whatever a scenario leaves out is as mild as can be. Its `brief` and `faults` are the first night's. */
export function plainScenario({ tasks = [{}], later = [], ...rest } = {}) {
  return {
    tasks: tasks.map(plainTask),
    later: later.map(plainNight),
    hosts: 1,
    watcher: 'run',
    heart: false,
    mergeQueue: false,
    queueTakes: 1500,
    dice: 1,
    watchesState: true,
    ...plainNight(rest),
  }
}

/** Of the last night, or of the one that is given. */
export function dataOf({ ledger }, type) {
  return ledger.lines.flatMap(({ event }) => (event.type === type ? event.data : []))
}
