import { join } from 'node:path'
import { type Hit, recall } from '../../commands/recall/recall.js'
import { clip, oneLine } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { mindFor } from '../find/mind.js'
import { countOption } from '../options.js'
import { paint } from '../views/layout.js'

function linesOf({ kind, title, excerpt, path, command, mind }: Hit, here: string): string[] {
  const place = command ?? (mind === here ? path : join(mind, path ?? ''))
  const details = [oneLine(excerpt), paint.dim(oneLine(place ?? ''))].filter((line) => line !== '')
  return [
    `${kind.padEnd(10)}${paint.bold(clip(oneLine(title), 120))}`,
    ...details.map((line) => `${' '.repeat(10)}${line}`),
  ]
}

export const handler: Handler = async (call) => {
  const [mind, query] = [await mindFor(call), call.args.join(' ')]
  const options = {
    level: countOption(call, 'level'),
    limit: countOption(call, 'limit'),
    all: call.options.all === true,
  }
  const hits = await recall(await call.world(), mind, query, options)
  return {
    json: { query, hits },
    text: hits.flatMap((hit) => linesOf(hit, mind.root)).join('\n') || 'Nothing was found.',
  }
}
