import type { ProcessId } from '../../events/values.js'
import { Failure } from '../../failure.js'
import type { Processes } from '../ports/processes.js'
import { emptyGroup, signal } from './group.js'
import { whyNotRunnable } from './program.js'
import { detach, startGated } from './start.js'
import { openSupervisors } from './supervisors.js'
import { type ProcessTable, systemTable } from './table.js'

/** An `ended` process may have left members in its group. A `replaced` one has not: a group's pid is never reused. */
type Fate = 'alive' | 'ended' | 'replaced' | 'unknown'

export function openProcesses(host: string, homePath: string, table: ProcessTable = systemTable): Processes {
  let knownBoot: string | undefined
  const boot = async (): Promise<string> => (knownBoot ??= await table.boot())

  async function identify(pid: number): Promise<ProcessId> {
    const row = await table.find(pid)
    if (row === undefined) throw new Failure('spawn', `Process ${pid} was ended before it could be recorded.`)
    return { host, pid, start: row.start, boot: await boot() }
  }

  async function fateOf(id: ProcessId): Promise<Fate> {
    if (id.host !== host) return 'unknown'
    try {
      if (id.boot !== (await boot())) return 'replaced'
      const row = await table.find(id.pid)
      if (row === undefined) return 'ended'
      if (row.start !== id.start) return 'replaced'
      return row.zombie ? 'ended' : 'alive'
    } catch {
      return 'unknown'
    }
  }

  return {
    self: () => identify(process.pid),
    detach: async (args, log) => void (await detach(homePath, args, log)),
    ...openSupervisors(homePath),
    startGated: (launch) => startGated(homePath, launch, identify),
    async probe(id) {
      const fate = await fateOf(id)
      return fate === 'ended' || fate === 'replaced' ? 'gone' : fate
    },
    async require(program, cwd) {
      const reason = await whyNotRunnable(program, cwd)
      if (reason !== undefined) throw new Failure('no-program', reason)
    },
    async terminate(id) {
      if ((await fateOf(id)) === 'alive') signal(id.pid, 'SIGTERM')
    },
    async endGroup(id, killAfter) {
      const fate = await fateOf(id)
      if (fate === 'unknown') return 'unknown'
      if (fate === 'replaced') return 'gone'
      return emptyGroup(table, id.pid, killAfter).then(
        (isEmpty) => (isEmpty ? 'gone' : 'alive'),
        () => 'unknown',
      )
    },
  }
}
