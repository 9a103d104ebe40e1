const jobTakes = 3000

export function simulatedIssues({ comments }, proc) {
  const urlOf = (issue, index) => (index === -1 ? undefined : `${issue}#issuecomment-${index}`)
  const indexOf = (marker) => comments.findIndex(({ body }) => body.includes(marker))
  return {
    isClosed: (_repos, reference) => proc.risky('tracker.isClosed', () => !('address' in reference)),
    close: () => proc.risky('tracker.close', () => undefined),
    reopen: () => proc.risky('tracker.reopen', () => undefined),
    findComment: (_repos, issue, marker) => proc.risky('tracker.findComment', () => urlOf(issue, indexOf(marker)), 30),
    comment: (_repos, issue, body) =>
      proc.risky('tracker.comment', () => urlOf(issue, comments.push({ issue, body }) - 1), 30),
  }
}

export function simulatedNotify(sim, proc) {
  return (_config, notice) =>
    proc
      .risky('notify', () => sim.referee.notified(proc, notice), 30)
      .then(
        () => [{ channel: 'phone', error: null }],
        (error) => [{ channel: 'phone', error: error.message }],
      )
}

export function simulatedHeart(sim, proc) {
  return async () => {
    const unreadable = (error) => ({ verdict: 'UNREADABLE', reasons: [error.message] })
    proc.knows.heart = await proc.risky('heart', () => sim.heart, 30).catch(unreadable)
    return proc.knows.heart
  }
}

export function simulatedCluster(sim, proc) {
  const { jobs, kernel } = sim

  function submit({ name, cpuHours }) {
    sim.referee.jobSubmitted(proc, name, cpuHours)
    jobs.push({ job: `${jobs.length + 1}`, night: proc.night, name, cpuHours, endsAt: kernel.time + jobTakes })
    return { job: `${jobs.length}` }
  }

  function find(name) {
    const found = jobs.find((job) => job.name === name)
    if (!found) return undefined
    const ended = kernel.time >= found.endsAt
    return { job: found.job, state: ended ? 'COMPLETED' : 'RUNNING', ended, exitCode: '0:0', cpuHours: found.cpuHours }
  }

  return {
    submit: (_config, packet) => proc.risky('cluster.submit', () => submit(packet), 30),
    find: (_config, name) => proc.risky('cluster.find', () => find(name), 30),
    cancel: (_config, job) => proc.risky('cluster.cancel', () => void Object.assign(jobs[job - 1], { endsAt: 0 }), 30),
  }
}
