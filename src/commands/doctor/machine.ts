import { limits } from '../../limits.js'
import { check, type Family, failed, type Night, type Outcome, ok, unless, warning } from './check.js'

async function examineDisk({ world: { home } }: Night): Promise<Outcome> {
  await home.prepare()
  const bytes = await home.freeBytes()
  const room = `${(bytes / 2 ** 30).toFixed(1)} GiB are free for ${home.path}`
  const mend = `Only ${room}, where worktrees and ledgers go. Make room, or move the home with --home.`
  if (bytes < limits.diskNeededBytes) return failed(mend)
  return bytes < limits.diskAmpleBytes ? warning(mend) : ok(room)
}

export const checkMachine: Family = (night) =>
  Promise.all([
    check('git', async () => unless(await night.world.worktrees.diagnoseGit(), 'it is recent enough')),
    check('disk', () => examineDisk(night)),
  ])
