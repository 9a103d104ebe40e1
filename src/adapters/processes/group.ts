import { hasCode } from '../../failure.js'

/** Signals a process or, given its negative, a group. Whether that had an effect is for the next look to say. */
export function signal(pid: number, name: NodeJS.Signals): void {
  // To the kernel, 0 means our own group, and -1 everything that we may signal.
  if (pid === 0 || pid === -1) return
  try {
    process.kill(pid, name)
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error
  }
}
