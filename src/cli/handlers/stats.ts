import { mindStats } from '../../commands/review/stats.js'
import type { Figures } from '../../projections/stats.js'
import { grouped, oneLine } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { mindRef } from '../find/mind.js'
import { columns, paint } from '../views/layout.js'

const headings = {
  merges: 'merges',
  unattendedMerges: 'unattended',
  reverts: 'reverts',
  reviewMinutesPlanned: 'min planned',
  reviewMinutesActual: 'min actual',
  tokensPerMergedTask: 'tokens/merged',
} satisfies Partial<Record<keyof Figures, string>>

function row(name: string, figures: Figures): string[] {
  const shown = Object.keys(headings).map((key) => figures[key as keyof Figures])
  return [name, ...shown.map((figure) => (figure === null ? '-' : grouped(figure)))]
}

export const handler: Handler = async (call) => {
  const stats = await mindStats(await call.world(), await mindRef(call))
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
