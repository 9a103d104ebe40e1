import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { second } from '../limits.js'
import { oneLine } from '../text/printable.js'

const inhibitor =
  process.platform === 'darwin'
    ? { program: 'caffeinate', args: ['-i', '-s'] }
    : { program: 'systemd-inhibit', args: ['--what=idle:sleep', '--who=shiftledger', '--why=A shift is running'] }

/**
 * Holds off sleep while a `cat` runs. Its input is a pipe from this process, so it ends however we do, and its echo
 * shows that the inhibitor was granted. The hold lasts `lingerMs` longer.
 */
export function keepAwake(lingerMs = 0): Promise<{ release(): void } | { warning: string }> {
  const holder = lingerMs > 0 ? ['/bin/sh', '-c', `cat; exec sleep ${lingerMs / second}`] : ['cat']
  // With no terminal, it cannot ask for a password.
  const child = spawn(inhibitor.program, [...inhibitor.args, ...holder], { detached: true })
  const release = (): void => void child.stdin.destroy()
  let complaint = ''

  return new Promise((resolve) => {
    const fail = (cause: string): void => {
      clearTimeout(patience)
      child.kill()
      resolve({
        warning: `This machine may sleep during the shift: ${inhibitor.program} ${cause}. Turn sleep off in its power settings.`,
      })
    }
    const patience = setTimeout(fail, 10 * second, 'did not answer')
    child.on('error', () => fail('could not be started'))
    child.on('close', (code) => fail(`failed (${oneLine(complaint) || `exit ${code}`})`))
    child.stderr.on('data', (chunk) => (complaint += chunk))
    child.stdout.once('data', () => {
      clearTimeout(patience)
      resolve({ release })
    })
    // A broken pipe means that the inhibitor ended, which `close` reports.
    child.stdin.on('error', () => undefined).write('\n')
    child.unref()
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref()
  })
}

/** A switch that keeps the machine awake while it is on, or warns that it cannot. */
export function wakefulness(warn: (message: string) => void): (wanted: boolean) => void {
  let hold: ReturnType<typeof keepAwake> | undefined
  return (wanted) => {
    if (wanted === (hold !== undefined)) return
    void hold?.then((held) => 'release' in held && held.release())
    hold = wanted ? keepAwake() : undefined
    void hold?.then((held) => 'warning' in held && warn(held.warning))
  }
}
