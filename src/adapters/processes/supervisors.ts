import type { ChildProcess } from 'node:child_process'
import { rmSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { second } from '../../limits.js'
import type { Processes } from '../ports/processes.js'
import { detach } from './start.js'

interface Standby {
  child: ChildProcess
  dismissal: NodeJS.Timeout
}

/** Longer than a hand-over takes. A service outlives its shifts, and must not keep a process for each. */
const unwantedAfter = 10 * second

/** Node's start is most of the gap between one worker and the next, so it can be spent while the first still runs. */
export function openSupervisors(home: string): Pick<Processes, 'supervise' | 'standBy'> {
  const waiting = new Map<string, Standby>()
  const waitingLog = (slot: string): string => join(home, slot, `standby-${process.pid}.log`)

  function take(slot: string): ChildProcess | undefined {
    const standby = waiting.get(slot)
    waiting.delete(slot)
    clearTimeout(standby?.dismissal)
    return standby?.child
  }

  function dismiss(slot: string): void {
    take(slot)?.stdin?.end()
    try {
      rmSync(waitingLog(slot))
    } catch {
      // A stray log is no reason to end the watcher.
    }
  }

  function dismissAll(): void {
    for (const slot of waiting.keys()) dismiss(slot)
  }

  return {
    async standBy(slot) {
      const standby = waiting.get(slot)
      if (standby) return void standby.dismissal.refresh()
      const child = await detach(home, ['supervise', `--shift=${slot}`], waitingLog(slot), 'pipe')
      const pipe = child.stdin as Socket
      // One that dies as it is handed a lease is found out like any supervisor that never takes it.
      pipe.unref().on('error', () => undefined)
      waiting.set(slot, { child, dismissal: setTimeout(dismiss, unwantedAfter, slot).unref() })
      process.off('exit', dismissAll).on('exit', dismissAll)
    },
    async supervise(slot, lease, log) {
      const child = take(slot)
      // It has the file open, so from here on it writes to the lease's log.
      if (child) await rename(waitingLog(slot), log).catch(() => undefined)
      if (child?.stdin?.writable) child.stdin.end(lease)
      else await detach(home, ['supervise', lease, `--shift=${slot}`], log)
    },
  }
}
