import { limits, minute } from '../../limits.js'
import { databaseOf } from '../../store/postgres/address.js'
import { plural } from '../../text/wording.js'
import { membershipIn, reservationOf, slotsOf } from '../hosts/roster.js'
import { type CheckGroup, check, type DoctorContext, failed, type Outcome, ok, unless, warning } from './check.js'

async function examineDisk({ ports: { home } }: DoctorContext): Promise<Outcome> {
  await home.prepare()
  const bytes = await home.freeBytes()
  const room = `${(bytes / 2 ** 30).toFixed(1)} GiB are free for ${home.path}`
  const mend = `Only ${room}, where worktrees and ledgers go. Make room, or move the home with --home.`
  if (bytes < limits.diskNeededBytes) return failed(mend)
  return bytes < limits.diskAmpleBytes ? warning(mend) : ok(room)
}

export const checkMachine: CheckGroup = (context) =>
  Promise.all([
    check('git', async () => unless(await context.ports.worktrees.diagnoseGit(), 'it is recent enough')),
    check('disk', () => examineDisk(context)),
  ])

async function examine({ ports, mind, config, next }: DoctorContext, store: string): Promise<Outcome> {
  const membership = await membershipIn(ports, store, mind)
  const slots = await slotsOf(membership)
  if (next) await reservationOf(membership, next.ref.slot)
  const found = `${databaseOf(store)} answers, and has ${plural(slots.length, 'shift')} of this Mind`
  if (config.host_timeout >= minute) return ok(found)
  return warning(`${found}. With host_timeout under a minute, a restart of the server may end workers: raise it.`)
}

export const checkStore: CheckGroup = async (context) => {
  const store = context.ports.store ?? context.config.store
  return store ? [await check('store', () => examine(context, store))] : []
}
