import { resolve } from 'node:path'
import { limits } from '../../limits.js'
import { withRegularFile } from '../home/regular-file.js'

interface Refused {
  refused: string
}

const longNames: Record<string, string> = {
  A: 'account',
  C: 'constraint',
  D: 'chdir',
  G: 'gpus',
  J: 'job-name',
  N: 'nodes',
  c: 'cpus-per-task',
  e: 'error',
  n: 'ntasks',
  o: 'output',
  p: 'partition',
  q: 'qos',
  t: 'time',
  x: 'exclude',
}

/**
 * Only options known to leave the job's size alone: sbatch takes abbreviations, so no list of the others could be whole.
 * A switch never takes the next word, even `nice`, whose value is optional.
 */
const switches = new Set(['requeue', 'no-requeue', 'nice'])
const withValue = new Set([
  ...Object.values(longNames),
  ...'ntasks-per-node mem mem-per-cpu mem-per-gpu gres gpus-per-node tmp comment'.split(' '),
  ...'export mail-type mail-user open-mode signal'.split(' '),
])

/** The text of a batch script that was given as text or as a path, in the form that sbatch insists on. */
export async function scriptText(script: string, cwd: string): Promise<string | Refused> {
  const isPath = /^\S{1,1000}$/.test(script) && /[/.]/.test(script)
  const text = isPath
    ? await withRegularFile(resolve(cwd, script), async (file, size) =>
        size <= limits.packetScriptBytes ? new TextDecoder().decode(await file.readFile()) : undefined,
      )
    : script
  if (text === undefined) return { refused: `${script} is not a file of at most ${limits.packetScriptBytes} bytes` }
  const unix = `${text.replaceAll('\r\n', '\n').trim()}\n`
  return unix.startsWith('#!') ? unix : `#!/bin/bash\n${unix}`
}

/** The words of the `#SBATCH` lines. Like sbatch, it stops at the first command. */
function directiveWords(script: string): string[] {
  const [header = ''] = script.split(/^[ \t]*[^#\s]/m, 1)
  return header
    .split('\n')
    .filter((line) => /^#(SBATCH|SLURM)/.test(line))
    .flatMap((line) => line.replace(/^#(SBATCH|SLURM)/, '').match(/#.*|(?:"[^"]*"|'[^']*'|[^\s#])+/g) ?? [])
    .filter((word) => !word.startsWith('#'))
    .map((word) => word.replace(/["']/g, ''))
}

function unbounded(word: string): Refused {
  return { refused: `with "#SBATCH ${word}", the job's CPU-hours cannot be bounded` }
}

function optionsOf(script: string): Map<string, string> | Refused {
  const written = directiveWords(script)
  // To sbatch, a quote or a # after a backslash is a plain character, so what follows would be more options.
  const escaped = written.find((word) => word.includes('\\'))
  if (escaped) return unbounded(escaped)
  const options = new Map<string, string>()
  const words = written.values()
  for (const word of words) {
    const [, long, assigned, short = '', attached] = /^--([\w-]+)(?:=(.*))?$|^-(\w)(.+)?$/.exec(word) ?? []
    const name = long ?? longNames[short] ?? ''
    if (withValue.has(name)) options.set(name, assigned ?? attached ?? words.next().value ?? '')
    else if (!switches.has(name)) return unbounded(word)
  }
  return options
}

/** Slurm's M, M:S, H:M:S, D-H, D-H:M or D-H:M:S, in whole minutes. Anything else, and 0, is no limit. */
function minutesOf(time: string): number {
  const [, days, clock = ''] = /^(?:(\d+)-)?(\d+(?::\d+){0,2})$/.exec(time) ?? []
  const parts = clock.split(':').map(Number)
  const [hours = 0, minutes = 0, seconds = 0] = days !== undefined || parts.length === 3 ? parts : [0, ...parts]
  return Math.ceil((Number(days ?? 0) * 24 + hours) * 60 + minutes + seconds / 60) || Infinity
}

/** The flags that keep a script within its CPU-hours. On the command line they beat the script's own. */
export function boundingFlags(script: string, cpuHours: number): string[] | Refused {
  const options = optionsOf(script)
  if ('refused' in options) return options
  const count = (name: string): number => Number(options.get(name)?.replace(/^\d+-(?=\d)/, '') ?? 1)
  const odd = ['nodes', 'ntasks', 'ntasks-per-node', 'cpus-per-task'].find(
    (name) => !/^[1-9]\d*$/.test(`${count(name)}`),
  )
  if (odd) return { refused: `--${odd} must be a whole number of 1 or more, not "${options.get(odd)}"` }

  const tasks = options.has('ntasks') ? count('ntasks') : count('nodes') * count('ntasks-per-node')
  const cpus = Math.max(tasks, count('nodes')) * count('cpus-per-task')
  const affordable = Math.floor((cpuHours * 60) / cpus)
  // To Slurm, a limit of 0 means none.
  if (affordable < 1) return { refused: `${cpuHours} CPU-hours are less than a minute on the script's ${cpus} CPUs` }
  return [
    `--ntasks=${tasks}`,
    `--cpus-per-task=${count('cpus-per-task')}`,
    `--time=${Math.min(affordable, minutesOf(options.get('time') ?? ''))}`,
    // A requeued job would get its time again, and #PBS or #BSUB lines could ask for more.
    '--no-requeue',
    '--ignore-pbs',
  ]
}
