import { messageOf } from '../../failure.js'
import { plural } from '../../text/wording.js'
import { type CheckGroup, check, type DoctorContext, failed, type Outcome, ok, warning } from './check.js'

async function examineHeart({ ports, config }: DoctorContext): Promise<Outcome> {
  if (!config.heart) return ok('none is set; `heart.command` adds a health check before each unattended merge')
  const { verdict, reasons } = await ports.readHeart(config)
  const reading = reasons.length > 0 ? `It is ${verdict} (${reasons.join('; ')})` : `It is ${verdict}`
  if (verdict === 'GREEN') return ok('it is GREEN')
  if (verdict === 'YELLOW')
    return warning(`${reading}. To merge unattended, mend that, or list each reason under the brief's heart-ack.`)
  if (verdict === 'RED') return warning(`${reading}. Nothing merges unattended until that is mended.`)
  if (verdict === 'STALE') return failed(`${reading}. Run the health check again, so that its report is fresh.`)
  return failed(`${reading}. Run \`heart.command\` yourself: it must print one JSON object with a "verdict".`)
}

export const checkHeart: CheckGroup = async (context) => [await check('heart', () => examineHeart(context))]

async function sendTrialPush({ ports, config }: DoctorContext): Promise<Outcome> {
  const notice = { title: 'shiftledger doctor', text: 'This is how an alert will reach you.', urgent: true }
  const deliveries = await ports.notify(config, notice)
  const errors = deliveries.flatMap(({ channel, error }) => (error === null ? [] : `${channel}: ${error}`))
  if (errors.length === 0) return ok(`a trial alert went out on ${plural(deliveries.length, 'channel')}`)
  return failed(`${errors.join('\n')}\nCorrect that under \`notify\`.`)
}

async function examineNotifiers(context: DoctorContext): Promise<Outcome> {
  const { ports, config } = context
  if (config.notify.length === 0)
    return warning('No channel is set, so nothing can wake you. Add one under `notify`, such as `notify: [desktop]`.')
  for (const channel of config.notify) {
    if (Array.isArray(channel.command)) await ports.processes.require(channel.command[0] ?? '', config.folder)
  }
  return context.trialPush
    ? sendTrialPush(context)
    : ok(`${plural(config.notify.length, 'channel')} set; --trial-push sends a trial alert`)
}

export const checkNotifiers: CheckGroup = async (context) => [await check('notify', () => examineNotifiers(context))]

/** A search for a job that does not exist asks both the controller and the accounts, and submits nothing. */
async function examineCluster({ ports, config }: DoctorContext): Promise<Outcome> {
  try {
    await ports.processes.require(config.cluster.prefix[0] ?? 'sbatch', config.folder)
    await ports.cluster.find(config, 'shiftledger-doctor', ports.clock.now())
    return ok('squeue and sacct answer')
  } catch (error) {
    return failed(
      `${messageOf(error)}\nSlurm's commands must work with no prompt. \`cluster.prefix\` says how to reach them.`,
    )
  }
}

export const checkCluster: CheckGroup = async (context) => {
  const { config, next } = context
  const isUsed = config.cluster.prefix.length > 0 || config.lanes.includes('ral') || !!next?.brief?.ralAllowance
  return isUsed ? [await check('slurm', () => examineCluster(context))] : []
}
