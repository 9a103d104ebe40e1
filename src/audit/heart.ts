import type { Brief } from '../events/brief.js'
import type { HeartReading } from '../events/shift/changes.js'
import type { DataOf } from '../events/vocabulary.js'
import type { Check } from './check.js'

function whyUnhealthy(reading: HeartReading, { heart }: DataOf<'merge.reserved'>, brief: Brief): string | undefined {
  if (reading.verdict === 'GREEN') return undefined
  if (reading.verdict !== 'YELLOW') return `Heart was ${reading.verdict}`
  if (reading.reasons.length === 0) return 'Heart was YELLOW, and gave no reason'
  const entries = new Set([...brief.heartAck, ...brief.expectedEffects])
  const covered = new Set(heart?.covered.filter(({ entry }) => entries.has(entry)).map(({ reason }) => reason))
  const open = reading.reasons.find((reason) => !covered.has(reason))
  return open === undefined ? undefined : `no entry of the brief covers Heart's YELLOW reason "${open}"`
}

export function checkHeart(): Check {
  let reading: HeartReading | undefined
  return ({ type, data }, { brief, hosts }, report) => {
    if (type === 'heart.read') reading = data
    if (type !== 'merge.reserved' || !brief || !hosts.get(data.holder.host)?.heart) return
    const why = reading ? whyUnhealthy(reading, data, brief) : 'Heart was never read'
    if (why) report('heart', `a merge of ${data.task} was reserved, but ${why}`)
  }
}
