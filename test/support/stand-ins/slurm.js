import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { args, earlierCalls, fail, folder, name, parse, print, record, script } from './own-folder.js'

const text = { type: 'string' }
const flag = (short) => ({ type: 'boolean', ...(short && { short }) })
const format = { type: 'string', short: 'o' }

function jobNamed(jobName) {
  const submitted = earlierCalls.findLast((call) => call.name === 'sbatch' && call.jobName === jobName)
  if (submitted === undefined) return undefined
  const { job } = submitted
  const calls = (program) => earlierCalls.filter((call) => call.name === program && call.job === job).length
  const { states = ['COMPLETED'] } = script
  // squeue is asked after sacct, as part of the same look.
  const look = calls('sacct') - (name === 'squeue' ? 1 : 0)
  return { job, state: calls('scancel') > 0 ? 'CANCELLED by 1000' : (states[look] ?? states.at(-1)) }
}

const programs = {
  sbatch() {
    const options = { 'job-name': text, partition: text, time: text, ntasks: text, 'cpus-per-task': text }
    const { values } = parse(args, { ...options, parsable: flag(), 'no-requeue': flag(), 'ignore-pbs': flag() })
    const input = readFileSync(0, 'utf8')
    if (!input.startsWith('#!')) fail('sbatch: error: This does not look like a batch script.')
    if (input.includes('\r\n')) fail('sbatch: error: Batch script contains DOS line breaks')
    if (script.partitions?.includes(values.partition) === false) {
      fail(`sbatch: error: invalid partition specified: ${values.partition}`)
    }
    const job = String(101 + earlierCalls.filter((call) => call.name === 'sbatch').length)
    record({ input, job, jobName: values['job-name'] })
    print(values.parsable ? `${job};cluster` : `Submitted batch job ${job}`)
  },
  sacct() {
    const options = { parsable2: flag('P'), noheader: flag('n'), allocations: flag('X'), name: text, starttime: text }
    const { values } = parse(args, { ...options, format })
    const { job, state = 'UNLISTED' } = jobNamed(values.name) ?? {}
    record({ job })
    const row = { JobID: job, State: state, ExitCode: script.exitCode ?? '0:0', CPUTimeRAW: script.cpuSeconds ?? 0 }
    const cells = values.format.split(',').map((column) => row[column])
    if (state !== 'UNLISTED') print(cells.join('|'))
  },
  squeue() {
    const { values } = parse(args, { noheader: flag('h'), all: flag('a'), states: text, name: text, format })
    const { job, state } = jobNamed(values.name) ?? {}
    record({ job })
    if (job) print(values.format.replace('%A', job).replace('%T', state.replace('UNLISTED', 'PENDING')))
  },
  scancel: () => record({ job: parse(args, { quiet: flag('Q') }).positionals[0] }),
  ssh() {
    const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` }
    print('Welcome to the cluster')
    process.exit(spawnSync('/bin/sh', ['-c', args.slice(1).join(' ')], { stdio: 'inherit', env }).status)
  },
}

if (script.fail?.[name]) fail(script.fail[name])
programs[name]()
