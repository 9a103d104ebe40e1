import { type Cleaned, clean } from '../../commands/clean/clean.js'
import { durationOf } from '../../documents/time.js'
import { limits } from '../../limits.js'
import { oneLine } from '../../text/printable.js'
import { grouped, plural } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { mindRef } from '../find/mind.js'
import { readOption } from '../options.js'
import { columns } from '../views/layout.js'

function linesOf({ dryRun, branches, folders, sessions, bytes }: Cleaned): string[] {
  const freed = [
    ...branches.flatMap(({ repo, branch, places, kept }) =>
      kept ? [] : [[repo, `${branch} (${places.join(' and ')})`]],
    ),
    ...(folders.length > 0 ? [['home', plural(folders.length, 'empty folder')]] : []),
    ...(sessions > 0
      ? [['home', `the output of ${plural(sessions, 'session')}, ${grouped(Math.ceil(bytes / 1000))} kB`]]
      : []),
  ]
  const stays = branches.flatMap(({ repo, branch, kept }) => (kept ? [[repo, `${branch}: ${kept}`]] : []))
  const table = (rows: string[][]): string[] => columns(rows.map((row) => row.map(oneLine)))
  return [
    ...(freed.length > 0 ? [dryRun ? 'Would remove:' : 'Removed:', ...table(freed)] : ['There is nothing to remove.']),
    ...(stays.length > 0 ? ['Merged, but kept:', ...table(stays)] : []),
  ]
}

export const handler: Handler = async (call) => {
  const dryRun = call.options.dryRun === true
  if (!dryRun) requirePerson('clean')
  const age = readOption(call, 'olderThan', 'a duration, such as 7d', durationOf) ?? limits.outputKeptMs
  const cleaned = await clean(await call.ports(), await mindRef(call), { dryRun, age })
  return { json: { ok: true, ...cleaned }, text: linesOf(cleaned).join('\n') }
}
