import type { ComponentChildren } from 'preact'
import { useEffect } from 'preact/hooks'
import { needsDecision, type QueueItem } from '../../rules/review/queue.js'
import { plural } from '../../text/wording.js'
import { hrefOf, redirect, useTitle } from '../address.js'
import { Empty } from '../parts/panel.js'
import type { ShiftView } from '../shift/view.js'
import { WithShift } from '../shift/with-shift.js'
import type { Listing } from '../shifts.js'
import { Alerts, Drafts, YourMinutes } from './judgements.js'
import { LastShift } from './last-shift.js'
import { Queue, useEntries, useQueueKeys } from './queue.js'
import { TaskCard } from './task-card.js'

/** Below this, as in the styles, the queue and its item are two screens. */
const hasTwoPanes = (): boolean => matchMedia('(width >= 960px)').matches

const panels = new Map([
  ['draft', Drafts],
  ['alert', Alerts],
  ['minutes', YourMinutes],
])

function Item(props: { shiftView: ShiftView; kind: string; id: string; children: ComponentChildren }) {
  const { shiftView, kind, id, children } = props
  const [task, Panel] = [shiftView.shift.tasks.get(id), panels.get(kind)]
  if (kind === 'task' && task)
    return (
      <TaskCard key={id} shiftView={shiftView} task={task}>
        {children}
      </TaskCard>
    )
  return (
    <>
      {Panel ? <Panel shiftView={shiftView} /> : <Empty>{shiftView.slot} has nothing of that name.</Empty>}
      <div class="buttons">{children}</div>
    </>
  )
}

/** The one queue across shifts, beside the item that is being read. */
export function Review({ listing, items, address }: { listing: Listing; items: QueueItem[]; address: string[] }) {
  const [slot, kind = '', id = ''] = address
  const chosen = slot && hrefOf('review', ...address)
  const all = useEntries(items)
  const entries = [...all.filter(needsDecision), ...all.filter((entry) => !needsDecision(entry))]
  const pending = items.filter(needsDecision).length
  useTitle(pending > 0 ? `(${pending}) Review` : 'Review')
  useQueueKeys(entries, chosen)
  const first = entries.find(({ isSettled }) => !isSettled)?.href
  useEffect(() => void (!chosen && first && hasTwoPanes() && redirect(first)), [chosen, first])
  const later = entries.slice(entries.findIndex(({ href }) => href === chosen) + 1)
  const next = later.find(({ isSettled }) => !isSettled)
  return (
    <div class={chosen ? 'review reading' : 'review'}>
      <div class="stack summary">
        <LastShift listing={listing}>
          {pending > 0 ? `${plural(pending, 'decision')} for you` : 'Nothing to decide'}
        </LastShift>
      </div>
      {entries.length > 0 && <Queue entries={entries} chosen={chosen} />}
      {slot && (
        <div class="stack item-pane">
          <a class="back" href={hrefOf('review')}>
            ‹ Queue
          </a>
          <WithShift key={slot} slot={slot} listing={listing}>
            {(shiftView) => (
              <Item shiftView={shiftView} kind={kind} id={id}>
                <a class="button next" aria-label={next ? 'Next ›' : 'Tasks ›'} href={next?.href ?? hrefOf('tasks')}>
                  <span>{next ? 'Next' : 'Tasks'}</span>›
                </a>
              </Item>
            )}
          </WithShift>
        </div>
      )}
    </div>
  )
}
