import {
  type Check,
  type CheckGroup,
  check,
  type DoctorContext,
  failed,
  type Outcome,
  ok,
  warning,
} from '../../commands/doctor/check.js'
import { registeredMinds } from '../../commands/registry.js'
import { checkTimer, passedOver } from '../../commands/shift/check-timer.js'
import { capital, plural } from '../../text/wording.js'
import { type Automation, listAutomations } from './list.js'

/** A shift can do without a timer, under `run`. An automation with a schedule cannot. */
async function examineTimer({ ports, mind }: DoctorContext, isNeeded: boolean): Promise<Outcome> {
  const { installed, kind, problems } = await checkTimer(ports)
  if (!installed && !isNeeded) return ok('none is installed, so start shifts with `shiftledger run`')
  const isPassedOver = installed && !(await registeredMinds(ports)).has(mind.root)
  const all = [...problems, ...(isPassedOver ? [passedOver] : [])]
  return all.length === 0 ? ok(`${kind} runs it every minute`) : warning(all.join('\n'))
}

function examine({ slug, state, sharing, blocked, notices }: Automation): Check[] {
  const refusal = blocked && state !== 'disabled' ? [state === 'broken' ? blocked.reason : capital(blocked.reason)] : []
  const message = [...refusal, ...notices].join('\n')
  if (message === '') return []
  return [{ name: `automation ${slug}`, ...(sharing === 'private-but-tracked' ? failed(message) : warning(message)) }]
}

export const checkAutomations: CheckGroup = async (context) => {
  const automations = await listAutomations(context.ports, context.mind)
  const troubles = automations.flatMap(examine)
  const isFine = automations.length > 0 && troubles.length === 0
  const fine = { name: 'automations', ...ok(`${plural(automations.length, 'manifest')}, none blocked`) }
  const isScheduled = automations.some(({ next }) => next !== null)
  return [await check('timer', () => examineTimer(context, isScheduled)), ...(isFine ? [fine] : troubles)]
}
