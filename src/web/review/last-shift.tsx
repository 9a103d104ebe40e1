import type { ComponentChildren } from 'preact'
import type { ShiftSummary } from '../../server/replies.js'
import { routes } from '../../server/routes.js'
import { capital } from '../../text/wording.js'
import { hrefOf } from '../address.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { localTimes } from '../format.js'
import { Badge } from '../parts/badge.js'
import { Notice } from '../parts/notice.js'
import { ShiftMend, verbOf } from '../shift/agenda.js'
import { AuditBadge, useAudit } from '../shift/audit.js'
import { Meters } from '../shift/caps.js'
import { type Listing, latestOf, tally } from '../shifts.js'

function Summary({ shift, children }: { shift: ShiftSummary; children: ComponentChildren }) {
  const { slot, state, head, counters } = shift
  const audit = useAudit(slot, counters.merges + counters.reverts)
  const { value } = useReply(
    () => Promise.all([call(routes.status, { slot }), call(routes.digest, { slot })]),
    [head.seq],
  )
  const [status, digest] = value ?? []
  const { limit, used } = status?.caps.merges ?? {}
  const unattended = limit || used ? (['merges'] as const) : []
  // The queue has the tasks, the drafts and the minutes.
  const troubles = digest?.agenda.filter((item) => !item.task && !['drafts', 'review'].includes(verbOf(item) ?? ''))
  return (
    <>
      <header class="masthead">
        <div>
          <h1>{children}</h1>
          <p class="soft">
            <a href={hrefOf('shifts', slot)}>{slot}</a> {state !== 'closed' && <Badge word={state} />} · {tally(shift)}{' '}
            ·{' '}
            <span class="unbroken">
              <a href={hrefOf('shifts', slot, 'audit')}>audit</a> <AuditBadge audit={audit} />
            </span>
          </p>
        </div>
        {status && <Meters status={status} only={[...unattended, 'tokens', 'costUsd']} />}
      </header>
      {troubles?.map((item) => (
        <Notice key={item.what} tone="yours" text={capital(localTimes(item.what))}>
          <ShiftMend slot={slot} item={item} />
        </Notice>
      ))}
    </>
  )
}

/** Under the given heading: what the latest shift did and spent, and whatever holds the next one back. */
export function LastShift({ listing, children }: { listing: Listing; children: ComponentChildren }) {
  const shift = listing.shifts.find(({ slot }) => slot === latestOf(listing))
  if (!shift) return <h1>{children}</h1>
  return (
    <Summary key={shift.slot} shift={shift}>
      {children}
    </Summary>
  )
}
