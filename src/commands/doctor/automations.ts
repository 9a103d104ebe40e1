import { capital, plural } from '../../projections/text.js'
import { type Automation, listAutomations } from '../automations/list.js'
import { checkTimer } from '../automations/timer.js'
import { registeredMinds } from '../registry.js'
import { type Check, check, type Family, failed, type Night, type Outcome, ok, warning } from './check.js'

/** A shift can do without a timer, under `run`. An automation with a schedule cannot. */
async function examineTimer({ world, mind }: Night, isNeeded: boolean): Promise<Outcome> {
  const { installed, kind, problems } = await checkTimer(world)
  if (!installed && !isNeeded) return ok('none is installed, so start shifts with `shiftledger run`')
  const isPassedOver = installed && !(await registeredMinds(world)).has(mind.root)
  const all = [
    ...problems,
    ...(isPassedOver ? ['The timer passes this Mind over. Run `shiftledger timer install` here.'] : []),
  ]
  return all.length === 0 ? ok(`${kind} runs it every minute`) : warning(all.join('\n'))
}

function examine({ slug, state, sharing, blocked, notices }: Automation): Check[] {
  const refusal = blocked && state !== 'disabled' ? [state === 'broken' ? blocked.reason : capital(blocked.reason)] : []
  const message = [...refusal, ...notices].join('\n')
  if (message === '') return []
  return [{ name: `automation ${slug}`, ...(sharing === 'private-but-tracked' ? failed(message) : warning(message)) }]
}

export const checkAutomations: Family = async (night) => {
  const automations = await listAutomations(night.world, night.mind)
  const troubles = automations.flatMap(examine)
  const isFine = automations.length > 0 && troubles.length === 0
  const fine = { name: 'automations', ...ok(`${plural(automations.length, 'manifest')}, none blocked`) }
  const isScheduled = automations.some(({ next }) => next !== null)
  return [await check('timer', () => examineTimer(night, isScheduled)), ...(isFine ? [fine] : troubles)]
}
