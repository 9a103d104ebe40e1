import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Checkout } from '../../events/shift/leases.js'
import { ensureFolder, remove } from '../files.js'
import type { Repo, Scratch } from '../ports/repos.js'
import { fetchTips } from './branches.js'
import { checkOut } from './prepare.js'
import { discard } from './remove.js'

export async function inScratch<Result>(
  folder: string,
  repos: Repo[],
  signal: AbortSignal,
  use: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const workspace = join(folder, 'checkout')
  const checkouts: Checkout[] = []
  const pathOf = (file: string): string => join(checkouts[0]?.path ?? workspace, file)
  try {
    await ensureFolder(workspace)
    for (const repo of repos)
      checkouts.push(await checkOut(workspace, repo, (await fetchTips(repo, {}, signal)).base, false, signal))
    return await use({
      workspace,
      checkouts,
      has: async (file) => existsSync(pathOf(file)),
      remove: (file) => remove(pathOf(file)),
    })
  } finally {
    for (const repo of repos) await discard(repo, join(workspace, repo.name))
    await remove(folder)
  }
}
