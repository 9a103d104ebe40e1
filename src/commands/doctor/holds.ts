import { commandLine } from '../../projections/command-line.js'
import { capital } from '../../projections/text.js'
import { refuseRevoked } from '../../rules/autonomy.js'
import { pausesOn } from '../../rules/leases/guards.js'
import { isStopped } from '../../rules/stop.js'
import { findHandle } from '../handle.js'
import { knownMind } from '../registry.js'
import { check, type Family, failed, type Night, type Outcome, ok, warning } from './check.js'

async function examineStop({ world, next }: Night): Promise<Outcome> {
  const file = await world.home.stopFile(next?.ref.slot)
  if (file === 'home-file')
    return failed(`A STOP holds everything in ${world.home.path}. Run \`shiftledger resume --all\`.`)
  const shift = next && (await (await findHandle(world, next.ref))?.journal.state())
  if (next && (file || (shift && isStopped(shift))))
    return failed(`A STOP holds ${next.ref.slot}. Run \`${commandLine('resume', next.ref.slot)}\`.`)
  const [paused] = shift ? pausesOn(shift, world.host, world.clock.now()) : []
  return paused ? warning(`${capital(paused.reason)}.`) : ok('none is in force')
}

async function examineRules({ world, mind }: Night): Promise<Outcome> {
  const { revoked } = await knownMind(world, mind.root)
  const refusals = [...new Set(revoked.map(({ rule }) => rule))].flatMap((rule) => refuseRevoked(revoked, rule) ?? [])
  if (refusals.length === 0) return ok('none is revoked')
  const message = refusals.map(({ reason }) => `${capital(reason)}.`).join('\n')
  // Without the other two a night's work is still done, and waits for its person.
  return revoked.some(({ rule }) => rule === 'shift' || rule === 'dispatch') ? failed(message) : warning(message)
}

/** What was left in force earlier, and would hold this night back. */
export const checkHolds: Family = (night) =>
  Promise.all([check('stop', () => examineStop(night)), check('rules', () => examineRules(night))])
