// A hook may ask which branch it is on. The task's own will not do: a reset or a commit there would move it.
import { randomBytes } from 'node:crypto'
import { exists } from '../processes/table.js'
import { branchPrefix } from './branches.js'
import { split } from './history.js'
import { git } from './run.js'
import { tryWrite, write } from './write.js'

const heads = `refs/heads/${branchPrefix}`

/** The name holds its maker's pid, so that one which a killed process left is known. */
function isAbandoned(ref: string): boolean {
  const pid = /-hooks-(\d+)-[0-9a-f]{8}$/.exec(ref)?.[1]
  return pid !== undefined && !exists(Number(pid))
}

/** Puts a detached checkout on a new branch, named after `branch`, for as long as `use` takes. */
export async function onTemporaryBranch(path: string, branch: string, use: () => Promise<void>): Promise<void> {
  const own = `${heads}${branch.replace(branchPrefix, '')}-hooks-${process.pid}-${randomBytes(4).toString('hex')}`
  const abandoned = split(await git(path, ['for-each-ref', '--format=%(refname)', heads])).filter(isAbandoned)
  try {
    await write(path, ['update-ref', own, 'HEAD'])
    await write(path, ['symbolic-ref', 'HEAD', own])
    await use()
  } finally {
    for (const ref of [own, ...abandoned]) await tryWrite(path, ['update-ref', '-d', ref])
  }
}
