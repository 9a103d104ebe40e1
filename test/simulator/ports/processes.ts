import { runWorker } from '../workers.js'

export function simulatedProcesses(sim, proc) {
  const { kernel } = sim
  const { machine } = proc
  const livenessOf = (id) => (id.host !== machine.host ? 'unknown' : machine.find(id) ? 'alive' : 'gone')

  function startGated(launch) {
    let open = null
    const child = machine.spawn(`agent of ${launch.env.SHIFTLEDGER_TASK}`, async (self) => {
      if (!child.opened) await kernel.suspend(self, (wake) => (open = wake))
      return (sim.runAgent ?? runWorker)(sim, self, launch)
    })
    proc.onEnd.push(() => child.opened || machine.kill(child))
    proc.knows.intendedAt = kernel.calls
    return {
      id: child.id,
      open() {
        if (!proc.alive || !child.alive) return
        sim.referee.sessionStarts(proc, child, launch.env)
        child.opened = true
        if (open) kernel.after(0, open)
      },
      suspend: (work) => work(),
      end: (killAfter) => endFamily(child.id, killAfter),
      exited: new Promise((resolve) => child.onEnd.push(() => resolve(child.status))),
    }
  }

  async function endFamily(id, killAfter) {
    const target = await proc.call('processes.endFamily', () => {
      const found = machine.find(id)
      found?.onTerminate()
      return found
    })
    if (target?.alive) {
      const ended = new AbortController()
      target.onEnd.push(() => ended.abort())
      await proc.sleep(killAfter, ended.signal)
      await proc.call('processes.kill', () => machine.kill(target))
    }
    return livenessOf(id)
  }

  const detach = (args, slot) =>
    proc.risky('processes.detach', () => {
      sim.start(machine, args, 20 + sim.dice.below(100), slot).knows = { ...proc.knows }
    })

  return {
    self: () => proc.call('processes.self', () => proc.id),
    probe: (id) => proc.risky('processes.probe', () => livenessOf(id)).catch(() => 'unknown'),
    diagnoseSandbox: async () => undefined,
    require: () => proc.risky('processes.require', () => undefined),
    detach: (args) => detach(args),
    supervise: (slot, lease) => detach(['supervise', lease], slot),
    startGated: (launch) => proc.call('processes.startGated', () => startGated(launch)),
    terminate: (id) => proc.call('processes.terminate', () => void machine.find(id)?.onTerminate()),
    endFamily,
    endDescendants: async () => 'gone',
  }
}
