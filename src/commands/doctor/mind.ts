import { describeProblems } from '../../documents/problem.js'
import { pausesOn } from '../../rules/lease/guards.js'
import { refuseRevoked } from '../../rules/shift/autonomy.js'
import { isStopped } from '../../rules/shift/stop.js'
import { commandLine } from '../../text/shell.js'
import { capital, plural } from '../../text/wording.js'
import { checkBrief } from '../plan/check-brief.js'
import { shownPath } from '../plan/read-brief.js'
import { knownMind } from '../registry.js'
import { findContext } from '../shift/context.js'
import { type CheckGroup, check, type DoctorContext, failed, type Outcome, ok, unless, warning } from './check.js'

async function examineBrief({ ports, next }: DoctorContext): Promise<Outcome> {
  if (!next) return warning('No brief is due. `shiftledger brief new` writes one.')
  const { errors, warnings, tasks } = await checkBrief(ports, next.ref, ports.clock.now())
  const file = shownPath(next.ref.mind, next.ref.brief)
  if (errors.length > 0) return failed(describeProblems(file, errors))
  if (warnings.length > 0) return warning(describeProblems(file, warnings))
  return ok(`${file} is accepted, with ${plural(tasks.length, 'task')}`)
}

export const checkMind: CheckGroup = (context) =>
  Promise.all([
    check('mind', async () => unless(await context.mind.diagnose(context.config), 'its branch can be written')),
    check('brief', () => examineBrief(context)),
  ])

async function examineStop({ ports, next }: DoctorContext): Promise<Outcome> {
  const file = await ports.home.stopFile(next?.ref.slot)
  if (file === 'home-file')
    return failed(`A STOP holds everything in ${ports.home.path}. Run \`shiftledger resume --all\`.`)
  const shift = next && (await (await findContext(ports, next.ref))?.journal.state())
  if (next && (file || (shift && isStopped(shift))))
    return failed(`A STOP holds ${next.ref.slot}. Run \`${commandLine('resume', next.ref.slot)}\`.`)
  const [paused] = shift ? pausesOn(shift, ports.host, ports.clock.now()) : []
  return paused ? warning(`${capital(paused.reason)}.`) : ok('none is in force')
}

async function examineRules({ ports, mind }: DoctorContext): Promise<Outcome> {
  const { revoked } = await knownMind(ports, mind.root)
  const refusals = [...new Set(revoked.map(({ rule }) => rule))].flatMap((rule) => refuseRevoked(revoked, rule) ?? [])
  if (refusals.length === 0) return ok('none is revoked')
  const message = refusals.map(({ reason }) => `${capital(reason)}.`).join('\n')
  // Without the other two a night's work is still done, and waits for its person.
  return revoked.some(({ rule }) => rule === 'shift' || rule === 'dispatch') ? failed(message) : warning(message)
}

/** What was left in force earlier, and would hold this night back. */
export const checkHolds: CheckGroup = (context) =>
  Promise.all([check('stop', () => examineStop(context)), check('rules', () => examineRules(context))])
