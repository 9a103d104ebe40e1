import { basename } from 'node:path'
import type { Config } from '../../documents/config.js'
import { Failure } from '../../failure.js'
import { minute } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import type { Cluster, ClusterJob } from '../ports/services.js'
import { whyNotRunnable } from '../processes/program.js'
import { type Ran, type RunOptions, run } from '../run.js'
import { boundingFlags, scriptText } from './script.js'

const endedStates =
  /^(COMPLETED|FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|NODE_FAIL|BOOT_FAIL|DEADLINE|PREEMPTED|REVOKED)$/
/** After these, the controller may have taken the job and only its answer was lost. */
const lostAnswer = /timed out|send\/recv|zero bytes|connection reset|unexpected message/i

function runOnCluster({ cluster, folder }: Config, command: string[], options: RunOptions = {}): Promise<Ran> {
  // ssh hands its words to a shell at the far end, where other prefixes pass them on as they are.
  const overSsh = cluster.prefix.some((word) => basename(word) === 'ssh')
  const words = overSsh ? command.map(shellWord) : command
  return run([...cluster.prefix, ...words], { cwd: folder, timeout: minute, ...options })
}

function failed(program: string, said: string): Failure {
  return new Failure('slurm', `${program} failed: ${clip(oneLine(said), 500)}`)
}

/** The newest job in rows of id, state, exit code and CPU-seconds. A login banner has no such row. */
function newestJob(listing: string): ClusterJob | undefined {
  const row = [...listing.matchAll(/^(\d+)[|,]([A-Z_]+)[^|\n]*(?:\|(\d+:\d+)\|(\d+))?/gm)].at(-1)
  if (row === undefined) return undefined
  const [, job = '', state = '', exitCode = 'unknown', cpuSeconds = 0] = row
  return { job, state, ended: endedStates.test(state), exitCode, cpuHours: Number(cpuSeconds) / 3600 }
}

export const slurm: Cluster = {
  async submit(config, { name, script, cwd, partition, cpuHours }) {
    if (!/^\w[\w.-]*$/.test(partition)) return { refused: `"${partition}" is not the name of one partition` }
    const input = await scriptText(script, cwd)
    if (typeof input !== 'string') return input
    const bounds = boundingFlags(input, cpuHours)
    if ('refused' in bounds) return bounds
    const missing = await whyNotRunnable(config.cluster.prefix[0] ?? 'sbatch', cwd)
    if (missing !== undefined) return { refused: missing }

    const sbatch = ['sbatch', '--parsable', `--job-name=${name}`, `--partition=${partition}`, ...bounds]
    const { stdout, exitCode, error = stdout } = await runOnCluster(config, sbatch, { cwd, input })
    const job = [...stdout.matchAll(/^(\d+)(?:;\S+)?\s*$/gm)].at(-1)?.[1]
    if (job !== undefined) return { job }
    const saidNo = exitCode === 127 || (exitCode !== 0 && /^sbatch: /m.test(error) && !lostAnswer.test(error))
    if (saidNo) return { refused: clip(oneLine(error), 500) }
    throw failed('sbatch', error || 'it printed no job id')
  },

  async find(config, name, since) {
    // A relative time holds whatever the cluster's zone and clock.
    const from = `--starttime=now-${Math.max(0, Math.ceil((Date.now() - since) / minute)) + 10}minutes`
    const columns = 'JobID,State,ExitCode,CPUTimeRAW'
    const accounts = await runOnCluster(config, ['sacct', '-P', '-n', '-X', `--name=${name}`, from, '-o', columns])
    const recorded = newestJob(accounts.stdout)
    if (recorded !== undefined) return recorded

    // Without `--all`, a job in a hidden partition is not listed.
    const squeue = ['squeue', '-h', '--all', '--states=all', `--name=${name}`, '-o', '%A,%T']
    const queue = await runOnCluster(config, squeue)
    const queued = newestJob(queue.stdout)
    if (queued !== undefined) return queued
    if (accounts.error !== undefined) throw failed('sacct', accounts.error)
    if (queue.error !== undefined) throw failed('squeue', queue.error)
    return undefined
  },

  async cancel(config, job) {
    const { error } = await runOnCluster(config, ['scancel', '-Q', job])
    if (error !== undefined) throw failed('scancel', error)
  },
}
