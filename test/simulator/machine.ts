// One host: its wall clock, its process table and the files of its home.
import { Failure } from '../../src/failure.js'
import { homePath } from './ports/home.js'

export const epoch = Date.parse('2026-11-04T08:30:00Z')
const injected = 'simulated fault'

export function openMachine(sim, host) {
  const { kernel } = sim
  const table = new Map()
  let [boots, bootedAt, born] = [1, 0, 0]

  /** The lowest free pid, so that pids are reused all the time. */
  function freePid() {
    let pid = 100
    while (table.has(pid)) pid++
    return pid
  }

  function end(proc, status) {
    if (!proc.alive) return
    proc.alive = false
    proc.status = status
    table.delete(proc.id.pid)
    for (const listener of proc.onEnd) listener()
  }

  /** What is to befall this call. A tear waits for a write to a ledger. */
  function takeDoom(proc, point) {
    const { doom } = proc
    if (doom && (point.startsWith('log.append') || !doom.startsWith('torn'))) {
      proc.doom = undefined
      return doom
    }
    return sim.outages.size > 0 && sim.outages.get(point.split(/[. ]/)[0]) > kernel.time ? 'failed call' : undefined
  }

  /** A call that can fail: before its effect or, when only the reply is lost, after it. */
  function risky(proc, point, effect, ms, code = 'injected') {
    const attempt = () => {
      const doom = takeDoom(proc, point)
      if (!doom) return effect()
      if (!doom.startsWith('torn')) sim.count(doom, point.split(' ')[0])
      if (doom !== 'failed call') effect(doom)
      if (doom === 'torn write and crash') machine.kill(proc)
      throw new Failure(code, `${injected} in ${point}`)
    }
    return kernel.call(proc, point, attempt, ms)
  }

  /** `main` gets the process, and returns its exit code or nothing. It starts `delay` from now. */
  function spawn(name, main, delay = 0) {
    const start = `${Math.floor(kernel.time - bootedAt)}.${born++}`
    const proc = {
      name,
      machine,
      id: { host, pid: freePid(), start, boot: `boot-${boots}` },
      alive: true,
      frozenUntil: machine.downUntil,
      waits: 0,
      onEnd: [],
      /** What it has really read, which is what its acts are judged by. */
      knows: {},
      onTerminate: () => end(proc, { code: null, signal: 'SIGTERM' }),
      call: (point, effect, ms) => kernel.call(proc, point, effect, ms),
      risky: (point, effect, ms, code) => risky(proc, point, effect, ms, code),
      sleep: (ms, signal) => kernel.sleep(proc, ms, signal),
    }
    table.set(proc.id.pid, proc)
    const fail = (error) => {
      if (!proc.alive) return
      proc.error = error
      sim.trace(proc, `failed: ${error.message}`)
      if (!(error instanceof Failure)) sim.fail('unexpected error', `${name} threw ${error.stack}`)
      end(proc, { code: 1, signal: null })
    }
    proc
      .sleep(delay)
      .then(() => main(proc))
      .then((code) => end(proc, { code: typeof code === 'number' ? code : 0, signal: null }), fail)
    return proc
  }

  const machine = {
    host,
    home: sim.machines?.size > 0 ? `${homePath}-${host}` : homePath,
    skew: 0,
    /** Until the first it is asleep or off, and until the second it cannot reach the store. */
    downUntil: 0,
    cutOffUntil: 0,
    /** By slot, or '' for the home's: the count of calls at which each STOP file was made. */
    stops: new Map(),
    folders: new Map(),
    cache: new Map(),
    now: () => epoch + Math.floor(kernel.time) + machine.skew,
    spawn,
    all: () => [...table.values()],
    find({ pid, start, boot }) {
      const proc = table.get(pid)
      return proc?.id.start === start && proc.id.boot === boot ? proc : undefined
    },
    kill: (proc) => end(proc, { code: null, signal: 'SIGKILL' }),
    reboot() {
      for (const proc of machine.all()) machine.kill(proc)
      ;[boots, bootedAt, born] = [boots + 1, kernel.time, 0]
    },
  }
  return machine
}
