import { mindStats } from '../../commands/review/stats.js'
import { statusNow } from '../../commands/shift/stop-files.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import { digestOf } from '../../projections/digest/markdown.js'
import type { Figures } from '../../projections/review/stats.js'
import { oneLine } from '../../text/printable.js'
import { dollars, grouped } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'
import { mindRef } from '../find/mind.js'
import { shiftContext } from '../find/shift.js'
import { columns, paint } from '../views/layout.js'
import { statusView } from '../views/status.js'

export const statusHandler: Handler = async (call) => {
  if (call.options.refresh) {
    const { refresh, refreshMind } = await import('../../commands/merge/refresh.js')
    const context = await shiftContext(call, call.args[0])
    await (call.args[0] ? refresh(context) : refreshMind(context.ports, context.claim.mind))
  }
  const { journal, context } = await shiftSource(call, call.args[0])
  const status = await statusNow(await journal.state(), context)
  return { json: status, text: statusView(status) }
}

export const digestHandler: Handler = async (call) => {
  const shift = await (await shiftSource(call, call.args[0])).journal.state()
  const digest = digestOf(shift)
  const width = call.options.full ? undefined : process.stdout.columns
  const text = width ? (await import('../views/digest.js')).digestView(shift, width) : digest
  return { json: { slot: shift.slot, digest, agenda: agendaOf(shift) }, text }
}

const headings = {
  merges: 'merges',
  unattendedMerges: 'unattended',
  reverts: 'reverts',
  reviewMinutesPlanned: 'min planned',
  reviewMinutesActual: 'min actual',
  tokensPerMergedTask: 'tokens/merged',
  costUsd: 'cost',
  costUsdPerMergedTask: 'cost/merged',
} satisfies Partial<Record<keyof Figures, string>>

function row(name: string, figures: Figures): string[] {
  const cells = Object.keys(headings).map((key) => {
    const figure = figures[key as keyof Figures]
    return figure === null ? '-' : key.startsWith('costUsd') ? dollars(figure) : grouped(figure)
  })
  return [name, ...cells]
}

export const statsHandler: Handler = async (call) => {
  const stats = await mindStats(await call.ports(), await mindRef(call))
  const { shifts, total } = stats
  if (shifts.length === 0) return { json: stats, text: 'No shift has run on this Mind yet.' }
  const rows = [...shifts.map((shift) => row(oneLine(shift.slot), shift)), row(paint.bold('total'), total)]
  const lines = [
    ...columns([['shift', ...Object.values(headings)], ...rows]),
    `Unattended merges reverted: ${total.unattendedReverts} of ${total.unattendedMerges}.`,
    ...(total.reviewRatio === null
      ? []
      : [`Reviews took ${Math.round(100 * total.reviewRatio)}% of the planned minutes.`]),
  ]
  return { json: stats, text: lines.join('\n') }
}
