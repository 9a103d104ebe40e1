import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { type Case, interleave, median, scratch } from '../measure.js'
import { executable, workplace } from '../workplace.js'

/** From the start of a session's process to the first thing that its command does. */
export const sandbox: Case = async ({ rounds }) => {
  const { cwd: mind, env } = workplace().options
  const home = scratch()
  const [path, session] = [join(home, 'app'), join(home, 'lease')]
  execFileSync('git', ['worktree', 'add', '--quiet', '--detach', path], { cwd: mind, env })
  const settings = { network: [], write: [], hide: [], env: [] }
  const confinement = { settings, home, mind, session, checkouts: [{ path, project: mind }], folders: [] }
  const clock = [process.execPath, '-p', 'Date.now()']

  async function delayOf([program, ...args]: string[]): Promise<number> {
    const start = Date.now()
    return Number(execFileSync(program, args, { cwd: path, env })) - start
  }

  const { bare, confined } = await interleave(rounds, {
    bare: () => delayOf(clock),
    confined: () => delayOf([process.execPath, executable, 'confine', JSON.stringify(confinement), ...clock]),
  })
  const value = median(confined.map((ms, round) => ms - bare[round])) / 1000
  const measured = `${median(confined)} and ${median(bare)} ms`
  return [{ work: 'Starting a session in the sandbox', measured, value, unit: 's more than without', atMost: 0.5 }]
}
