import type { ChildProcess } from 'node:child_process'
import { rmSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import type { Processes } from '../ports/processes.js'
import { detach } from './start.js'

/** Node's start is most of the gap between one worker and the next, so it can be spent while the first still runs. */
export function openSupervisors(home: string): Pick<Processes, 'supervise' | 'standBy'> {
  const waiting = new Map<string, ChildProcess>()
  const waitingLog = (slot: string): string => join(home, slot, `standby-${process.pid}.log`)

  function removeLogs(): void {
    for (const slot of waiting.keys()) rmSync(waitingLog(slot), { force: true })
  }

  return {
    async standBy(slot) {
      if (waiting.has(slot)) return
      const child = await detach(home, ['supervise', `--shift=${slot}`], waitingLog(slot), 'pipe')
      const pipe = child.stdin as Socket
      // One that dies as it is handed a lease is found out like any supervisor that never takes it.
      pipe.unref().on('error', () => undefined)
      waiting.set(slot, child)
      process.off('exit', removeLogs).on('exit', removeLogs)
    },
    async supervise(slot, lease, log) {
      const child = waiting.get(slot)
      waiting.delete(slot)
      // It has the file open, so from here on it writes to the lease's log.
      if (child) await rename(waitingLog(slot), log).catch(() => undefined)
      if (child?.stdin?.writable) child.stdin.end(lease)
      else await detach(home, ['supervise', lease, `--shift=${slot}`], log)
    },
  }
}
