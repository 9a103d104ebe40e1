import { grouped } from '../../text/wording.js'
import { sentenceFor } from '../data/event-filter.js'
import { exactClock } from '../format.js'
import { Badge, type Tone } from '../parts/badge.js'
import type { ShiftView } from './view.js'

function modeOf({ isPast, isOffline, shift }: ShiftView): { word: string; tone: Tone } {
  if (isPast) return { word: 'replay: actions are off', tone: 'yours' }
  if (isOffline) return { word: 'offline', tone: 'bad' }
  return shift.closed ? { word: 'up to date', tone: 'quiet' } : { word: 'live', tone: 'busy' }
}

export function Scrubber({ shiftView }: { shiftView: ShiftView }) {
  const { history, shift, isPast, seek } = shiftView
  const { seq } = shift.head
  const last = history.events.length
  const event = history.events[seq - 1]
  const sentence = event ? sentenceFor(event) : ''
  return (
    <section class={isPast ? 'scrubber past' : 'scrubber'} aria-label="Replay">
      <p class="moment">
        <Badge {...modeOf(shiftView)} />
        <time dateTime={event?.at}>{event && exactClock(event.at)}</time>
        <span class="clip">{sentence}</span>
        <span class="position">
          {grouped(seq)} of {grouped(last)}
        </span>
      </p>
      <div class="controls">
        <button type="button" aria-label="Previous event" onClick={() => seek(seq - 1)}>
          ‹
        </button>
        <input
          type="range"
          aria-label="Replay to event"
          aria-valuetext={`Event ${seq} of ${last}: ${sentence}`}
          min={1}
          max={last}
          value={seq}
          onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
        />
        <button type="button" aria-label="Next event" onClick={() => seek(seq + 1)}>
          ›
        </button>
        <button type="button" class={isPast ? 'primary' : undefined} disabled={!isPast} onClick={() => seek(last)}>
          Latest
        </button>
      </div>
    </section>
  )
}
