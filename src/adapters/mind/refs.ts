import { hash } from 'node:crypto'
import { anchorsIn } from '../../projections/mind/trailer.js'
import { readRefs } from '../git/branches.js'
import { commitOf, log } from '../git/history.js'
import { tryWrite, write } from '../git/write.js'
import { keptRefs } from './branch.js'
import { anchorsAt } from './history.js'
import { despiteStaleLocks } from './stale-locks.js'

/** Sets a ref that only the watcher writes. Given `from`, only if it is still there; '' stands for no ref. */
export async function setOwnRef(root: string, name: string, to: string, from?: string): Promise<boolean> {
  try {
    await despiteStaleLocks([name], () => write(root, ['update-ref', name, to, ...(from === undefined ? [] : [from])]))
    return true
  } catch (error) {
    if (from === undefined || from === ((await commitOf(root, name)) ?? '')) throw error
    return false
  }
}

/** Keeps a commit that the remote did not take, in place of the slot's last such commit. Returns its ref. */
export async function keep(root: string, commit: string, message: string): Promise<string> {
  const slot = anchorsIn(message)[0]?.slot ?? ''
  const name = `${keptRefs}/${hash('sha256', slot).slice(0, 12)}`
  await setOwnRef(root, name, commit)
  return name
}

/** Lets go of each kept commit whose ledger the published tip now holds as far, or further. */
export async function releaseKept(root: string, tip: string): Promise<void> {
  for (const [name, { commit }] of await readRefs(root, [keptRefs])) {
    const [kept] = anchorsIn((await log(root, ['%B'], ['-1', commit]))[0]?.[0] ?? '')
    const isSuperseded = kept && (await anchorsAt(root, [tip], kept.slot)).some(({ seq }) => seq >= kept.seq)
    if (isSuperseded) await tryWrite(root, ['update-ref', '-d', name, commit])
  }
}
