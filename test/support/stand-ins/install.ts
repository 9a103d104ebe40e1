import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { shellWord } from '../../../src/text/shell.js'
import { scratch } from '../scratch.js'

/**
 * Puts executables with these names in a new folder. Each runs `file`, which finds its script and leaves its calls
 * in that folder (see own-folder.js).
 */
export function installStandIn(file: string, names: string[], script: object) {
  const bin = scratch()
  for (const name of names) {
    const command = [process.execPath, fileURLToPath(new URL(file, import.meta.url)), bin, name]
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${command.map(shellWord).join(' ')} "$@"\n`, { mode: 0o755 })
  }
  const rescript = (next: object) => writeFileSync(join(bin, 'script.json'), JSON.stringify(next))
  const log = join(bin, 'calls.jsonl')
  rescript(script)
  return {
    bin,
    /** A PATH on which the stand-ins come first. */
    PATH: bin + delimiter + process.env.PATH,
    rescript,
    calls: () =>
      (existsSync(log) ? readFileSync(log, 'utf8') : '')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  }
}

type Step =
  | { write: string; text: string }
  | { sh: string }
  | { report: string[] }
  | { tool: string; input: object }
  | { denied: string }
  | { tokens: number }
  | { say: string }

interface AgentScript {
  loggedOut?: boolean
  /** Steps for the first session, the second, and so on; the last repeats. Keys: `ROLE:TASK`, `TASK`, `ROLE` or `*`. */
  sessions?: Record<string, Step[][]>
}

/** A cheap `claude`, for tests whose subject is not the agent; test/real has the real one. A call is `{args, cwd, prompt, key}`. */
export function agentStandIn(kind: 'claude', script: AgentScript = {}) {
  const standIn = installStandIn(`${kind}.js`, [kind], script)
  return { ...standIn, command: [join(standIn.bin, kind)] }
}

interface SlurmScript {
  /** What successive looks at a job find; the last repeats. `UNLISTED` is known to squeue alone. */
  states?: string[]
  exitCode?: string
  cpuSeconds?: number
  partitions?: string[]
  /** What a program says as it fails, by its name. */
  fail?: Record<string, string>
}

/** Slurm's programs, and an `ssh` that runs its words in a local shell. A call is `{name, args, cwd, input}`. */
export function slurmStandIn(script: SlurmScript = {}) {
  return installStandIn('slurm.js', ['sbatch', 'sacct', 'squeue', 'scancel', 'ssh'], script)
}
