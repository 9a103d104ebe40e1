import { join } from 'node:path'
import type { Handler } from '../../cli/command.js'
import { mindFor } from '../../cli/find/mind.js'
import { countOption } from '../../cli/options.js'
import { paint } from '../../cli/views/layout.js'
import { clip, oneLine } from '../../text/printable.js'
import { type Hit, recall } from '../commands/recall.js'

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
  const hits = await recall(await call.ports(), mind, query, options)
  return {
    json: { query, hits },
    text: hits.flatMap((hit) => linesOf(hit, mind.root)).join('\n') || 'Nothing was found.',
  }
}
