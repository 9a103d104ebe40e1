import type { Account, TaskSession } from '../../commands/review/sessions.js'
import type { Usage } from '../../events/session.js'
import { oneLine, printable } from '../../text/printable.js'
import { dollars, grouped, plural, shortTime } from '../../text/wording.js'
import { columns, paint } from './layout.js'

const entriesShown = 40

function section(heading: string, lines: string[]): string[] {
  if (lines.length === 0) return []
  const earlier = lines.length - entriesShown
  const note = earlier > 0 ? paint.dim(` (the last ${entriesShown}; --json has ${earlier} more)`) : ''
  return [`  ${heading}${note}`, ...lines.slice(-entriesShown).map((line) => `  ${line}`)]
}

function spending({ tokens, cacheReadTokens, costUsd }: Usage): string[] {
  const cached = cacheReadTokens ? ` (and ${grouped(cacheReadTokens)} read from the cache)` : ''
  return [
    tokens === null ? 'tokens not measured' : plural(tokens, 'token') + cached,
    costUsd === null ? 'cost unknown' : dollars(costUsd),
  ]
}

/** An account as indented lines. `usage` is the ledger's, where that knows more. */
export function accountView(account: Account | null, usage = account?.usage): string[] {
  const spent = usage ? spending(usage) : []
  if (!account) return [`  ${['no transcript', ...(usage?.tokens == null ? [] : spent)].join(', ')}`]
  const { turns, toolCalls, failures, denials, output } = account
  const indented = (texts: string[]): string[] => texts.map((text) => `  ${oneLine(text)}`)
  const counts =
    turns === 0
      ? []
      : [plural(turns, 'turn'), plural(toolCalls.length, 'tool call'), plural(failures.length, 'failure')]
  const calls = toolCalls.map(({ tool, input, failed }) => [
    failed ? paint.red('✗') : ' ',
    oneLine(tool),
    oneLine(input),
  ])
  return [
    `  ${[...counts, ...spent].join(', ')}`,
    ...section('Tool calls', columns(calls)),
    ...section('Failures', indented(failures)),
    ...section('Denied', indented(denials)),
    ...section(turns === 0 ? 'Output' : 'Last words', output ? printable(output).replace(/^/gm, '  ').split('\n') : []),
  ]
}

function heading({ slot, role, gathers, agent, resumed, grantedAt, exited, end }: TaskSession): string {
  const model = agent?.model ? ` ${agent.model}` : ''
  const who = agent ? `${agent.name} (${agent.kind}${model})${resumed ? ', resumed,' : ''}` : 'a plain command'
  const unjudged = exited ? 'it has exited, and is judged when the shift goes on' : 'still running'
  const outcome = end ? `${end.outcome}, ${end.reason}` : unjudged
  return `${paint.bold(oneLine(`${gathers ?? role} by ${who}`))} ${oneLine(`in ${slot}, ${shortTime(grantedAt)}: ${outcome}`)}`
}

export function sessionView(session: TaskSession): string {
  const files = session.transcript ? [paint.dim(`  ${oneLine(session.folder)}`)] : []
  return [heading(session), ...accountView(session.transcript, session.usage), ...files].join('\n')
}
