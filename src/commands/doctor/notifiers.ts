import { plural } from '../../projections/text.js'
import { check, type Family, failed, type Night, type Outcome, ok, warning } from './check.js'

async function ringAll({ world, config }: Night): Promise<Outcome> {
  const notice = { title: 'shiftledger doctor', text: 'This is how a push will reach you.', urgent: true }
  const deliveries = await world.notify(config, notice)
  const errors = deliveries.flatMap(({ channel, error }) => (error === null ? [] : `${channel}: ${error}`))
  if (errors.length === 0) return ok(`a trial push went out on ${plural(deliveries.length, 'channel')}`)
  return failed(`${errors.join('\n')}\nCorrect that under \`notify\`.`)
}

async function examine(night: Night): Promise<Outcome> {
  const { world, config } = night
  if (config.notify.length === 0)
    return warning('No channel is set, so nothing can wake you. Add one under `notify`, such as `notify: [desktop]`.')
  for (const channel of config.notify) {
    if (Array.isArray(channel.command)) await world.processes.require(channel.command[0] ?? '', config.folder)
  }
  return night.ring
    ? ringAll(night)
    : ok(`${plural(config.notify.length, 'channel')} set; --trial-push sends a trial push`)
}

export const checkNotifiers: Family = async (night) => [await check('notify', () => examine(night))]
