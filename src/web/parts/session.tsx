import type { ReplyOf } from '../../server/route.js'
import type { Routes } from '../../server/routes.js'
import { plural } from '../../text/wording.js'
import { Badge } from './badge.js'
import { Empty, Fold } from './panel.js'
import { Output } from './text.js'
import { useSome } from './use-some.js'

type Account = Pick<ReplyOf<Routes['session']>, 'toolCalls' | 'failures' | 'denials' | 'output'>

function ToolCalls({ calls }: { calls: Account['toolCalls'] }) {
  const [some, more] = useSome(calls, 50)
  return (
    <>
      <ol class="calls">
        {some.map(({ tool, input, failed }, index) => (
          <li key={index}>
            <b>{tool}</b> <code>{input}</code> {failed && <Badge word="failed" />}
          </li>
        ))}
      </ol>
      {more}
    </>
  )
}

/** What an agent did, in a task's lease or an automation's run. */
export function Session({ session }: { session: Account }) {
  const { toolCalls, failures, denials, output } = session
  const troubles = Object.entries({ Failures: failures, 'Denied permission': denials }).filter(
    ([, it]) => it.length > 0,
  )
  if (!output && toolCalls.length + troubles.length === 0) return <Empty>It left no output on this machine.</Empty>
  return (
    <div class="session">
      {output && <Output label="Its last words" text={output} />}
      {toolCalls.length > 0 && (
        <Fold summary={plural(toolCalls.length, 'tool call')}>
          <ToolCalls calls={toolCalls} />
        </Fold>
      )}
      {troubles.map(([label, lines]) => (
        <Fold key={label} summary={label}>
          <Output label={label} text={lines.join('\n')} />
        </Fold>
      ))}
    </div>
  )
}
