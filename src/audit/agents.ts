import type { Check } from './facts.js'

/** Work goes to the agent that its task names, and to a fallback only while that one is paused. */
export function checkAgents(): Check {
  /** By host and agent, when its latest pause ends. */
  const pauses = new Map<string, number>()
  return ({ type, data, at }, { policy, tasks }, report) => {
    if (type === 'shift.resumed') pauses.clear()
    if (type === 'agent.paused')
      pauses.set(`${data.host} ${data.agent}`, data.until ? Date.parse(data.until) : Number.POSITIVE_INFINITY)
    if (type !== 'lease.granted' || !data.agent || policy < 2) return
    const { name, insteadOf } = data.agent
    if (insteadOf !== undefined && (pauses.get(`${data.host} ${insteadOf}`) ?? 0) <= Date.parse(at))
      report('agent', `${data.task} was leased to ${name} in place of ${insteadOf}, which was not paused`)
    const asked = data.role === 'work' ? tasks.get(data.task)?.agent : undefined
    if (asked !== undefined && asked.toLowerCase() !== (insteadOf ?? name).toLowerCase())
      report('agent', `${data.task} was leased to ${name}, but its Agent is ${asked}`)
  }
}
