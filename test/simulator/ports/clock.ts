/**
 * Timers fire late, as real ones may. A watcher's are the later the longer nothing has happened, which lets a quiet
 * night pass in a few steps.
 */
export function simulatedClock(sim, proc) {
  // Beside a timer it must wake between that one's ticks, or it would only ever find the lock held.
  const lateness = sim.scenario.watcher === 'both' ? 1 : 3
  const shortest = () => (proc.name === 'run' ? sim.slack(lateness) : 500)
  return { now: proc.machine.now, sleep: (ms, signal) => proc.sleep(Math.max(ms, shortest()), signal) }
}
