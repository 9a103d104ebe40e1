import type { ShiftSummary } from '../server/replies.js'
import type { ReplyOf } from '../server/route.js'
import type { Routes } from '../server/routes.js'
import { plural } from '../text/wording.js'
import { hrefOf, useTitle } from './address.js'
import { compact, dayAndClock, dollars, dotted, localTimes } from './format.js'
import { Badge } from './parts/badge.js'
import { Notice } from './parts/notice.js'
import { Empty, Panel } from './parts/panel.js'
import { Words } from './parts/text.js'
import { useSome } from './parts/use-some.js'

export type Listing = ReplyOf<Routes['shifts']>

/** A ledger that cannot be read has no date, but slots are named in order. */
export function latestOf({ current, shifts, unreadable }: Listing): string | undefined {
  const open = shifts.find(({ state, source }) => state !== 'closed' && source !== 'mind')?.slot
  const damaged = unreadable.filter(({ opened }) => opened).map(({ slot }) => slot)
  const newest = damaged
    .filter((slot) => shifts.every((it) => it.slot < slot))
    .sort()
    .at(-1)
  return open ?? newest ?? current ?? undefined
}

/** Changes whenever any shift's ledger grows. */
export function versionOf({ shifts }: Listing): string {
  return shifts.map(({ head }) => head.seq).join()
}

export function tally({ counters }: ShiftSummary): string {
  return dotted([
    plural(counters.sessions, 'session'),
    `${counters.merges} merged`,
    counters.reverts > 0 && `${counters.reverts} reverted`,
    counters.workersCrashed > 0 && `${counters.workersCrashed} crashed`,
  ])
}

function spending({ counters: { tokens, costUsd } }: ShiftSummary): string {
  return dotted([tokens !== null && `${compact(tokens)} tokens`, costUsd !== null && dollars(costUsd)])
}

function Upcoming({ upcoming }: Listing) {
  return (
    <Panel title="Upcoming" count={upcoming.length}>
      <ul class="rows">
        {upcoming.map(({ slot, dispatched, held }) => (
          <li key={slot} class="entry">
            <b>{slot}</b>
            <Badge word={held ? 'blocked' : 'waiting'} />
            <span class="soft">{dayAndClock(dispatched)}</span>
            <span class="soft">{held && <Words text={localTimes(held)} />}</span>
          </li>
        ))}
      </ul>
    </Panel>
  )
}

export function Shifts({ listing }: { listing: Listing }) {
  useTitle('Shifts')
  const [shifts, more] = useSome(listing.shifts, 50)
  return (
    <div class="stack">
      <h1>Shifts</h1>
      {listing.unreadable.map(({ slot, reason, opened }) => (
        <Notice key={slot} tone="bad" text={`${slot} cannot be read: ${reason}`}>
          {opened && (
            <a class="button" href={hrefOf('shifts', slot)}>
              Audit it
            </a>
          )}
        </Notice>
      ))}
      {listing.upcoming.length > 0 && <Upcoming {...listing} />}
      <Panel title="On record" count={listing.shifts.length}>
        {shifts.length === 0 && !listing.unreadable.some(({ opened }) => opened) && (
          <Empty>
            No shift has run yet. <a href={hrefOf('tasks')}>Choose some tasks</a> for the first.
          </Empty>
        )}
        <ul class="rows">
          {shifts.map((shift) => (
            <li key={shift.slot} class="entry">
              <a href={hrefOf('shifts', shift.slot)}>{shift.slot}</a>
              <Badge word={shift.state} />
              <span class="soft">{dayAndClock(shift.dispatched)}</span>
              <span class="soft">{dotted([tally(shift), spending(shift)])}</span>
            </li>
          ))}
        </ul>
        {more}
      </Panel>
    </div>
  )
}
