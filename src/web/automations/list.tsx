import { second } from '../../limits.js'
import type { AutomationSummary } from '../../server/mind-routes.js'
import { routes } from '../../server/routes.js'
import { capital } from '../../text/wording.js'
import { hrefOf, useTitle } from '../address.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { dayAndClock, dotted, localTimes } from '../format.js'
import { Awaited } from '../parts/awaited.js'
import { Badge } from '../parts/badge.js'
import { Notice } from '../parts/notice.js'
import { Empty, Panel } from '../parts/panel.js'

/** Each look reads every manifest and asks git about it. */
export const pollEveryMs = 15 * second

export function scheduleOf({ when, next, blocked, timerFault }: AutomationSummary): string {
  if (next && timerFault) return `Schedule: ${when} · nothing will run`
  return `Schedule: ${when}${next && !blocked ? ` · next ${dayAndClock(next)}` : ''}`
}

/** What keeps it from running, and whatever else a person should see, each with its command. */
export function Warnings({
  automation: { blocked, notices, sharing, next, timerFault },
}: {
  automation: AutomationSummary
}) {
  const warnings = [
    ...(blocked ? [capital(blocked.reason)] : []),
    ...(next && timerFault ? [timerFault] : []),
    ...notices,
  ]
  return (
    <>
      {warnings.map((text) => (
        <Notice key={text} tone={sharing === 'private-but-tracked' ? 'bad' : 'yours'} text={localTimes(text)} />
      ))}
    </>
  )
}

function Row({ automation }: { automation: AutomationSummary }) {
  const { slug, title, state, sharing, lastRun } = automation
  return (
    <li class="automation">
      <div>
        <a href={hrefOf('automations', slug)}>{title}</a> <Badge word={state} />
        <p class="soft">{dotted([scheduleOf(automation), sharing])}</p>
      </div>
      {lastRun ? (
        <div class="soft">
          <Badge word={lastRun.status} /> {dayAndClock(lastRun.startedAt)}
          <p class="brief">{lastRun.reason}</p>
        </div>
      ) : (
        <p class="soft">It has not run on this machine.</p>
      )}
      <Warnings automation={automation} />
    </li>
  )
}

export function Automations() {
  useTitle('Automations')
  const reply = useReply(() => call(routes.automations, {}), [], pollEveryMs)
  return (
    <div class="stack">
      <h1>Automations</h1>
      <Panel title="Standing jobs" count={reply.value?.automations.length} aside="Approval is given in a terminal">
        <Awaited reply={reply}>
          {({ automations }) =>
            automations.length === 0 ? (
              <Empty>
                There are none. <code>shiftledger automation new</code> makes a recurring job for an agent.
              </Empty>
            ) : (
              <ul class="rows">
                {automations.map((automation) => (
                  <Row key={automation.slug} automation={automation} />
                ))}
              </ul>
            )
          }
        </Awaited>
      </Panel>
    </div>
  )
}
