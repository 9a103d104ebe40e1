import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { StoredEvent } from '../../events/vocabulary.js'
import { grouped } from '../../text/wording.js'
import { param, setParam } from '../address.js'
import { type EventFilter, matcherOf, sentenceFor } from '../data/event-filter.js'
import { exactClock } from '../format.js'
import { Empty, Panel } from '../parts/panel.js'
import { Output } from '../parts/text.js'
import type { ShiftView } from './view.js'

/** Only the rows in sight exist, so all have one height. On a phone a row has two lines. */
const rowHeight = () => (innerWidth < 720 ? 48 : 30)
const spareRows = 8

/** The events that match, oldest first. Each event is judged once for each filter. */
function useMatches(events: StoredEvent[], filter: EventFilter): StoredEvent[] {
  const search = useMemo(() => ({ matches: matcherOf(filter), seen: 0, found: [] as StoredEvent[] }), [filter])
  for (const event of events.slice(search.seen)) if (search.matches(event)) search.found.push(event)
  search.seen = events.length
  return search.found
}

interface ListProps {
  /** Oldest first; the newest is shown on top. */
  events: StoredEvent[]
  count: number
  chosen: StoredEvent | undefined
  choose(event: StoredEvent): void
}

function EventList({ events, count, chosen, choose }: ListProps) {
  const [scrolled, setScrolled] = useState(0)
  const viewport = useRef<HTMLDivElement>(null)
  const height = rowHeight()
  const drawn = useRef(count)
  // New events go on top: a reader who has scrolled down keeps their place.
  useEffect(() => {
    if (viewport.current?.scrollTop) viewport.current.scrollTop += (count - drawn.current) * height
    drawn.current = count
  }, [count, height])
  const first = Math.min(count, Math.max(0, Math.floor(scrolled / height) - spareRows))
  const end = Math.min(count, first + Math.ceil(innerHeight / height) + 2 * spareRows)
  return (
    <div class="events" ref={viewport} onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}>
      <ol style={{ height: count * height, paddingTop: first * height }} aria-label="Events, the newest first">
        {events
          .slice(count - end, count - first)
          .reverse()
          .map((event, index) => (
            <li key={event.seq} style={{ height }} aria-posinset={first + index + 1} aria-setsize={count}>
              <button type="button" aria-pressed={event === chosen} onClick={() => choose(event)}>
                <span class="seq">{event.seq}</span>
                <time dateTime={event.at}>{exactClock(event.at)}</time>
                <code class="clip">{event.type}</code>
                <span class="clip">{sentenceFor(event)}</span>
              </button>
            </li>
          ))}
      </ol>
    </div>
  )
}

function Chosen({ shiftView, event }: { shiftView: ShiftView; event: StoredEvent | undefined }) {
  const top = useRef<HTMLDivElement>(null)
  // On a phone this panel is below the list.
  useEffect(() => void (event && top.current?.scrollIntoView({ block: 'nearest' })), [event])
  const replay = event && (
    <button type="button" onClick={() => shiftView.seek(event.seq)}>
      Replay to here
    </button>
  )
  return (
    <div ref={top}>
      <Panel title={event ? `Event ${grouped(event.seq)}` : 'Event'} aside={replay}>
        {event ? (
          <Output label="As recorded" text={JSON.stringify(event, null, 2)} />
        ) : (
          <Empty>Choose an event to see it as it was recorded.</Empty>
        )}
      </Panel>
    </div>
  )
}

export function Events({ shiftView }: { shiftView: ShiftView }) {
  const [query, routine] = [param('filter'), param('routine') !== '']
  const filter = useMemo(() => ({ query, routine }), [query, routine])
  const chosen = shiftView.history.events[Number(param('event')) - 1]
  const choose = (event: StoredEvent) => setParam('event', String(event.seq))
  const { seq } = shiftView.shift.head
  const events = useMatches(shiftView.history.events, filter)
  const count = events.findLastIndex((event) => event.seq <= seq) + 1
  return (
    <div class="split ledger">
      <Panel title="Ledger" aside={<span role="status">{`${grouped(count)} of ${grouped(seq)} events`}</span>}>
        <div class="filter">
          <input
            type="search"
            aria-label="Filter events"
            placeholder="Words, or an event’s number"
            value={filter.query}
            onInput={({ currentTarget }) => setParam('filter', currentTarget.value)}
          />
          <label class="check">
            <input
              type="checkbox"
              checked={filter.routine}
              onChange={() => setParam('routine', routine ? '' : 'yes')}
            />
            Ticks and meters
          </label>
        </div>
        {count === 0 ? (
          <Empty>No event matches.</Empty>
        ) : (
          <EventList key={filter} events={events} count={count} chosen={chosen} choose={choose} />
        )}
      </Panel>
      <Chosen shiftView={shiftView} event={chosen} />
    </div>
  )
}
