import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { hasCode } from '../../failure.js'
import { cleanEnvironment } from '../environment.js'
import type { Confinement } from '../ports/sandbox.js'
import { closeOutputsAfterExit } from '../run.js'
import { confined, reclaimCheckouts } from '../sandbox/confined.js'

const outputBytes = 1 << 20
/** For each end of the output, leaving room for the notes that are added. */
const endBytes = outputBytes / 2 - 1024

export interface Outcome {
  /** Null is unknown: it could not start, was killed or timed out. */
  passed: boolean | null
  /** Both streams as they came. The middle of a long output is left out. */
  output: string
}

/** Signals that come from outside. A crash, such as SIGSEGV, is the code's own failure. */
const kills = ['SIGHUP', 'SIGINT', 'SIGKILL', 'SIGTERM'] as const

/** A command sees what the witness saw, but cannot report in the lease's name. */
function environment(): NodeJS.ProcessEnv {
  const isWithheld = (name: string): boolean => /^SHIFTLEDGER_(OUTBOX|DONE|REPORT_|STORE|TOKEN)/.test(name)
  const ours = Object.entries(process.env).filter(([name]) => name.startsWith('SHIFTLEDGER_') && !isWithheld(name))
  return { ...cleanEnvironment(), ...Object.fromEntries(ours) }
}

function keepEnds(): { add(chunk: Buffer): void; text(): string } {
  const [start, end]: [Buffer[], Buffer[]] = [[], []]
  let [total, held] = [0, 0]
  return {
    add(chunk) {
      const room = Math.max(endBytes - total, 0)
      total += chunk.length
      if (room > 0) start.push(chunk.subarray(0, room))
      if (room >= chunk.length) return
      end.push(chunk.subarray(room))
      held += chunk.length - room
      while (held - (end[0]?.length ?? 0) >= endBytes) held -= end.shift()?.length ?? 0
    },
    text() {
      const gap = total > 2 * endBytes ? `\n[${total - 2 * endBytes} bytes left out]\n` : ''
      return Buffer.concat([...start, Buffer.from(gap), Buffer.concat(end).subarray(-endBytes)]).toString()
    },
  }
}

function whyUnknown(code: number | null, signal: string | null): string | undefined {
  if (code === 126 || code === 127) return `it could not start (exit ${code})`
  // A shell reports its child's signal as an exit code.
  const kill = kills.find((name) => name === signal || code === 128 + constants.signals[name])
  return kill && `it was ended by ${kill}`
}

interface CommandOptions {
  cwd: string
  timeoutMs: number
  signal?: AbortSignal
  confinement?: Confinement | undefined
}

/** Runs a branch's command, and ends whatever it leaves running in its group. */
export async function runCommand(
  command: string[],
  { cwd, timeoutMs, signal, confinement }: CommandOptions,
): Promise<Outcome> {
  if (signal?.aborted) return { passed: null, output: '[it was cancelled]\n' }
  const env = environment()
  const [program = '', ...args] = confined(command, confinement)
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] })
  const output = keepEnds()
  let unknown: string | undefined
  function end(why?: string): void {
    unknown ??= why
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL')
    } catch (error) {
      if (!hasCode(error, 'ESRCH', 'EPERM')) throw error
    }
  }
  const cancel = (): void => end('it was cancelled')
  const timer = setTimeout(end, timeoutMs, `it timed out after ${timeoutMs} ms`)
  signal?.addEventListener('abort', cancel)
  for (const stream of [child.stdout, child.stderr]) stream.on('data', output.add)
  child.once('error', (error) => end(`it could not start (${error.message})`))
  child.once('exit', (code, name) => end(whyUnknown(code, name)))
  closeOutputsAfterExit(child)
  await new Promise((resolve) => child.once('close', resolve))
  clearTimeout(timer)
  signal?.removeEventListener('abort', cancel)
  await reclaimCheckouts(confinement)
  if (unknown) return { passed: null, output: `${output.text()}\n[${unknown}]\n` }
  return { passed: child.exitCode === 0, output: output.text() }
}
