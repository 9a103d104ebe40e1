import { type Decomposed, decompose } from '../../commands/plan/decompose.js'
import type { Draft } from '../../projections/shift/state.js'
import { goalsTask } from '../../rules/plan/decompose.js'
import { oneLine, printable } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { plural } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { shiftRef } from '../find/shift.js'
import { interruption } from '../signals.js'
import { columns, paint } from '../views/layout.js'

function draftView({ name, path, line }: Draft): string {
  const rows = [
    ['Witness', line.witness ?? 'none proposed, so you will judge it'],
    ['Consequence', line.consequence ?? 'judge'],
    ['Lane', line.lane ?? 'any'],
    ['File', path ?? 'not in the Mind'],
  ]
  const heading = `${paint.bold(oneLine(name))}: ${oneLine(line.title)}`
  return [heading, ...columns(rows.map((row) => row.map(oneLine)))].join('\n')
}

function conclusion({ slot, end, drafts, mind }: Decomposed): string {
  const look = `\`${commandLine('session', goalsTask, '--shift', slot)}\` shows what it did.`
  const decide = `\`${commandLine('drafts', 'approve', '--shift', slot)}\` takes all, or name some; \`drafts reject\` drops them.`
  const lines = [
    end.outcome !== 'released' && `The agent did not finish: ${end.reason}. ${look}`,
    end.outcome === 'released' && drafts.length === 0 && `The agent proposed nothing. ${look}`,
    mind.outcome === 'failed' &&
      `The Mind was not written: ${mind.reason} Then run \`${commandLine('commit', slot)}\`.`,
    mind.advice,
    drafts.length > 0 && `${plural(drafts.length, 'draft')}, and none runs until you approve it.\nNext: ${decide}`,
  ]
  return printable(lines.filter(Boolean).join('\n'))
}

export const handler: Handler = async (call) => {
  requirePerson('decompose goals')
  const ports = await call.ports()
  const onStart = (): void => ports.warn('An agent is reading the goals. Ctrl-C ends it, and keeps its drafts.')
  const done = await decompose(ports, await shiftRef(call, call.args[0], 'start'), { signal: interruption(), onStart })
  const { slot, end, drafts, mind } = done
  const ok = end.outcome === 'released' && mind.outcome !== 'failed'
  const listed = drafts.map(({ name, path, line: { kind: _kind, ...proposal } }) => ({ name, path, ...proposal }))
  return {
    json: { ok, slot, outcome: end.outcome, reason: end.reason, drafts: listed, mind },
    text: [...drafts.map(draftView), conclusion(done)].join('\n\n'),
    exitCode: ok ? 0 : 1,
  }
}
