import { runningLeases } from '../../projections/shift/lookups.js'
import { routes } from '../../server/routes.js'
import { call } from '../data/api.js'
import { clock, duration, localTimes, period } from '../format.js'
import { Action } from '../parts/action.js'
import { Badge } from '../parts/badge.js'
import { momentOf, type ShiftView } from './view.js'

function Stop({ slot, shift, status }: ShiftView) {
  const body = (
    <>
      <p>Nothing more starts or merges until you resume. Running workers are left to finish.</p>
      {runningLeases(shift).length > 0 && (
        <label class="check">
          <input type="checkbox" name="kill" /> End the running workers too. Their files are kept.
        </label>
      )}
    </>
  )
  return (
    <Action
      grave
      label="Stop"
      isOff={status.state === 'stopped' && runningLeases(shift).length === 0}
      confirm={{ title: `Stop ${slot}?`, body }}
      run={(form) => call(routes.stop, { slot }, { body: { kill: form.has('kill') } })}
    />
  )
}

export function Resume({ slot }: { slot: string }) {
  return <Action primary label="Resume" run={() => call(routes.resume, { slot })} />
}

function timeLeft(shiftView: ShiftView): string {
  const { shift } = shiftView
  if (shift.closed) return `closed at ${clock(shift.closed.at)}: ${localTimes(shift.closed.reason)}`
  if (shift.stop)
    return `stopped${shift.stop.by === 'home-file' ? ', like every shift,' : ''} at ${clock(shift.stop.at)}`
  const left = Date.parse(shift.brief.reviewAt) - momentOf(shiftView)
  return left > 0 ? `${duration(left)} left` : 'its time is over'
}

export function Heading({ shiftView }: { shiftView: ShiftView }) {
  const { slot, shift, status } = shiftView
  const { dispatched, reviewAt, shadow, goals } = shift.brief
  return (
    <header class="heading">
      <div class="title">
        <h1>{slot}</h1>
        <Badge word={status.state} />
        {shadow && <Badge word="shadow" />}
      </div>
      <p class="soft">
        {period(dispatched, reviewAt)} · {timeLeft(shiftView)}
        {goals.length > 0 && <span class="brief">Goals: {goals.join('; ')}</span>}
      </p>
      <div class="buttons">
        {status.state === 'stopped' && <Resume slot={slot} />}
        {status.state !== 'closed' && <Stop {...shiftView} />}
      </div>
    </header>
  )
}
