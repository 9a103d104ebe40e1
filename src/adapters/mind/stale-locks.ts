import { messageOf } from '../../failure.js'
import { remove } from '../files.js'

/**
 * Runs a git command that updates these refs. Git holds a ref's lock for an instant, so one that outlasts all the
 * command's own retries was left by a killed git: it is removed, and the command runs once more.
 */
export async function despiteStaleLocks(refs: string[], update: () => Promise<unknown>): Promise<void> {
  try {
    await update()
  } catch (error) {
    const locks = [...messageOf(error).matchAll(/Unable to create '(.+)\.lock': File exists/g)]
    const dead = locks.flatMap(([, file = '']) => (refs.some((ref) => file.endsWith(`/${ref}`)) ? `${file}.lock` : []))
    if (dead.length === 0) throw error
    await Promise.all(dead.map((lock) => remove(lock)))
    await update()
  }
}
