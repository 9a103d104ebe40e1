import { second } from '../../limits.js'
import { capital } from '../../projections/text.js'
import type { AutomationSummary } from '../../server/mind-routes.js'
import { routes } from '../../server/routes.js'
import { hrefOf, useTitle } from '../address.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { dayAndClock } from '../format.js'
import { Badge } from '../parts/badge.js'
import { Awaited, Empty, Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'

/** Each look reads every manifest and asks git about it. */
export const lookEveryMs = 15 * second

export function scheduleOf({ when, next, blocked }: AutomationSummary): string {
  return `Schedule: ${when}${next && !blocked ? ` · next ${dayAndClock(next)}` : ''}`
}

/** What keeps it from running, and whatever else a person should see, each with its command. */
export function Warnings({ automation: { blocked, notices, sharing } }: { automation: AutomationSummary }) {
  const warnings = [...(blocked ? [capital(blocked.reason)] : []), ...notices]
  return (
    <>
      {warnings.map((text) => (
        <p key={text} class={sharing === 'private-but-tracked' ? 'notice bad' : 'notice yours'}>
          <span>
            <Words text={text} />
          </span>
        </p>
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
        <p class="soft">{[scheduleOf(automation), sharing].filter(Boolean).join(' · ')}</p>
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
  const reply = useReply(() => call(routes.automations, {}), [], lookEveryMs)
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
