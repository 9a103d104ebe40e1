// Hosts that share one database. Each has its own home, and its own clones of a workshop's Mind and repo.
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished } from 'vitest'
import { runInProcess } from './command-line.js'
import { clone, git, writeFiles } from './git.js'
import { sql } from './postgres.js'
import { scratch } from './scratch.js'
import { executable, isRunning, workshop } from './workshop.js'

function hostOf(shop, name, env) {
  const root = scratch()
  const [home, mind] = [join(root, 'home'), clone(shop.mindRemote, join(root, 'mind'))]
  clone(shop.appRemote, join(root, 'app'))
  writeFiles(home, { host: name })
  const options = { cwd: mind, env: { ...shop.environment(), SHIFTLEDGER_HOME: home, HOST_NAME: name, ...env } }
  const cli = (...args) => {
    const child = execa(process.execPath, [executable, ...args], { ...options, reject: false, stdin: 'ignore' })
    onTestFinished(() => void child.kill('SIGKILL'))
    return child
  }
  /** Unlike `cli`, it gives no process to watch or to kill. */
  const call = (...args) => runInProcess(args, options)
  return { home, mind, cli, call, json: async (...args) => JSON.parse((await call(...args, '--json')).stdout) }
}

/** Takes a workshop's options. The store is in each host's environment, unless `inConfig`. */
export async function fleet(server, { inConfig = false, ...options } = {}) {
  const store = await server.database()
  const shop = workshop({ ...options, config: { ...options.config, ...(inConfig && { store }) }, remotes: true })
  const lines = async (slot = 'night') => {
    const text = 'SELECT line FROM shiftledger.lines WHERE stream = $1 ORDER BY seq'
    return (await sql(store, text, [slot]).catch(() => [])).map(({ line }) => `${line}\n`)
  }
  const events = async (type, slot?) =>
    (await lines(slot)).map((line) => JSON.parse(line)).filter((event) => !type || event.type === type)
  const data = async (type, slot?) => (await events(type, slot)).map((event) => event.data)

  /** Ends the supervisors and workers that a host's leases name, as a power cut would. */
  async function killLeases(host?) {
    const named = [...(await data('lease.accepted')), ...(await data('worker.spawned'))]
    const reaped = new Set((await data('lease.reaped')).map(({ lease }) => lease))
    for (const { lease, supervisor, process: worker } of named) {
      const { pid, host: its } = supervisor ?? worker
      if (!reaped.has(lease) && its === (host ?? its) && isRunning(pid)) process.kill(pid, 'SIGKILL')
    }
  }
  onTestFinished(() => killLeases())

  return {
    ...shop,
    store,
    lines,
    events,
    data,
    killLeases,
    host: (name, env = {}) => hostOf(shop, name, { ...(!inConfig && { SHIFTLEDGER_STORE: store }), ...env }),
    async until(type, count = 1) {
      const found = async () => (await data(type)).length
      await expect.poll(found, { message: `waiting for ${type}`, interval: 250 }).toBeGreaterThanOrEqual(count)
      return data(type)
    },
    /** The seq of each `Ledger-Head` on the Mind's remote, oldest first. */
    cursors: () =>
      [...git(shop.mindRemote, 'log', '--reverse', 'main').matchAll(/Ledger-Head: night (\d+)/g)].map(
        ([, seq]) => +seq,
      ),
  }
}
