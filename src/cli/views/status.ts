import { ruleNames } from '../../events/values.js'
import type { Meter } from '../../projections/shift/counters.js'
import { type Standing, type Tone, toneOf } from '../../projections/shift/standing.js'
import type { Status } from '../../projections/shift/status.js'
import type { QueueItem } from '../../rules/review/queue.js'
import { oneLine } from '../../text/printable.js'
import { dollars, grouped, plural, shortTime } from '../../text/wording.js'
import { columns, paint } from './layout.js'
import { localTime } from './local-time.js'

const colourOf: Record<Tone, (text: string) => string> = {
  good: paint.green,
  busy: paint.cyan,
  yours: paint.yellow,
  bad: paint.red,
  quiet: paint.dim,
}

export function standingView(standing: Standing): string {
  return colourOf[toneOf[standing]](standing)
}

const skippedShown = 10

function meter(name: string, { used, limit }: Meter, figure = grouped): string {
  return `${name} ${figure(used)}${limit === null ? '' : `/${figure(limit)}`}`
}

export function statusView({ slot, state, reviewAt, tasks, caps, counters, revoked }: Status, width?: number): string {
  const hidden = new Set(tasks.filter((task) => task.state === 'skipped').slice(skippedShown))
  const rows = tasks
    .filter((task) => !hidden.has(task))
    .map(({ id, standing, reason }) => [standingView(standing), oneLine(id), oneLine(reason)])
  const tokens =
    counters.tokens === null ? 'tokens not measured' : meter('tokens', { ...caps.tokens, used: counters.tokens })
  const hasCost = (counters.costUsd ?? caps.costUsd.limit) !== null
  const until = state === 'closed' ? '' : `, review at ${(process.stdout.isTTY ? localTime : shortTime)(reviewAt)}`
  return [
    `${paint.bold(oneLine(slot))} is ${state === 'stopped' ? paint.red(state) : state}${until}`,
    ...columns(rows, width),
    ...(hidden.size > 0
      ? [paint.dim(`  and ${plural(hidden.size, 'more skipped task')}: \`shiftledger digest\` says why`)]
      : []),
    [
      meter('workers', caps.workers),
      meter('sessions', caps.sessions),
      meter('unattended merges', caps.merges),
      tokens,
      ...(hasCost ? [meter('cost', { ...caps.costUsd, used: counters.costUsd ?? 0 }, dollars)] : []),
    ].join(' · '),
    ...revoked.map(({ rule, reason }) => paint.red(`The ${ruleNames[rule]} rule is revoked: ${oneLine(reason)}.`)),
  ].join('\n')
}

/** What earlier shifts have left to decide, which the status of this one does not show. */
export function queueView(queue: QueueItem[], slot: string, width?: number): string[] {
  const rows = queue
    .filter((item) => item.slot !== slot)
    .map((it) => [
      it.standing ? standingView(it.standing) : it.kind,
      oneLine(it.id),
      oneLine(`${it.slot}: ${it.title}`),
    ])
  return rows.length > 0 ? [paint.bold('From earlier shifts'), ...columns(rows, width)] : []
}
