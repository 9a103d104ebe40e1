import type { ProcessId } from '../../events/values.js'
import { Failure } from '../../failure.js'
import type { Liveness, Processes } from '../ports/processes.js'
import { whyNoSandbox } from '../sandbox/probe.js'
import { endFamily, handDown, markOf, signal } from './family.js'
import { whyNotRunnable } from './program.js'
import { detach, startGated } from './start.js'
import { identify, type ProcessTable, systemTable } from './table.js'

export function openProcesses(host: string, homePath: string, table: ProcessTable = systemTable): Processes {
  let knownBoot: string | undefined
  const boot = async (): Promise<string> => (knownBoot ??= await table.boot())

  async function probe(id: ProcessId): Promise<Liveness> {
    if (id.host !== host) return 'unknown'
    try {
      if (id.boot !== (await boot())) return 'gone'
      const row = await table.find(id.pid)
      return row?.start === id.start && !row.zombie ? 'alive' : 'gone'
    } catch {
      return 'unknown'
    }
  }

  return {
    self: async () => ({ host, ...(await identify(table, process.pid)), boot: await boot() }),
    detach: (args, log) => detach(homePath, args, log),
    supervise: (slot, lease, log) => detach(homePath, ['supervise', lease, `--shift=${slot}`], log),
    startGated: async (launch) => startGated(homePath, table, { host, boot: await boot() }, launch),
    probe,
    diagnoseSandbox: whyNoSandbox,
    async require(program, cwd) {
      const reason = await whyNotRunnable(program, cwd)
      if (reason !== undefined) throw new Failure('no-program', reason)
    },
    async terminate(id) {
      if ((await probe(id)) === 'alive') signal(id.pid, 'SIGTERM')
    },
    markDescendants: async () => handDown(markOf(await identify(table, process.pid))),
    async endDescendants(killAfter) {
      const self = await identify(table, process.pid).catch(() => undefined)
      return self ? endFamily(table, self, killAfter, false) : 'unknown'
    },
    async endFamily(id, killAfter) {
      if ((await probe(id)) === 'unknown') return 'unknown'
      return id.boot === (await boot()) ? endFamily(table, id, killAfter, false) : 'gone'
    },
  }
}
