import type { AgendaItem, Next } from '../../projections/digest/agenda.js'
import { capital } from '../../text/wording.js'
import { hrefOf } from '../address.js'
import { Badge, type Tone } from '../parts/badge.js'
import { Empty, Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { useSome } from '../parts/use-some.js'
import { Minutes } from '../review/judgements.js'
import { Answer, Launch, Retry } from '../review/task-actions.js'
import { Resume } from './heading.js'
import { pendingIn, type ShiftView, taskHref } from './view.js'

const tones: Record<Next, Tone> = {
  merge: 'yours',
  read: 'bad',
  answer: 'yours',
  fix: 'bad',
  blocked: 'quiet',
  done: 'good',
}

function verbOf(item: AgendaItem): string | undefined {
  return item.command?.split(' ')[1]
}

export function NextBadge({ next }: { next: Next }) {
  return <Badge word={next} tone={tones[next]} />
}

/** The page's way to do what an item's command does. A merge or a draft is read first, so those are links. */
function Mend({ shiftView, item }: { shiftView: ShiftView; item: AgendaItem }) {
  const { slot, shift } = shiftView
  const task = item.task ?? ''
  const read = (href: string) => (
    <a class="button" href={href} aria-label={`Review: ${item.task ?? item.what}`}>
      Review
    </a>
  )
  switch (verbOf(item)) {
    case 'show':
    case 'keep':
    case 'merge':
    case 'revert':
      return read(taskHref(shiftView, task))
    case 'drafts':
      return read(hrefOf('shifts', slot, 'review'))
    case 'answer':
      return <Answer slot={slot} task={task} question={shift.tasks.get(task)?.question ?? item.what} />
    case 'retry':
      return <Retry slot={slot} task={task} />
    case 'launch':
      return <Launch slot={slot} task={task} />
    case 'resume':
      return <Resume slot={slot} />
    case 'review':
      return <Minutes shiftView={shiftView} />
    case 'explain':
    case undefined:
      return null
    default:
      return <code class="command">{item.command}</code>
  }
}

export function Agenda({ shiftView }: { shiftView: ShiftView }) {
  const { shift, agenda } = shiftView
  const [items, more] = useSome(agenda, 12)
  const pending = pendingIn(shiftView)
  return (
    <Panel title="Needs you" count={pending}>
      {pending === 0 && <Empty>Nothing needs you{shift.closed ? '.' : ' yet.'}</Empty>}
      <ul class="rows">
        {items.map((item) => (
          <li key={`${item.task} ${item.command}`} class="item">
            <NextBadge next={item.next} />
            <div>
              {item.task && (
                <a href={taskHref(shiftView, item.task)}>{shift.tasks.get(item.task)?.document.title || item.task}</a>
              )}
              <p class={item.task ? 'soft' : undefined}>
                <Words text={capital(item.what)} />
              </p>
            </div>
            <Mend shiftView={shiftView} item={item} />
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  )
}
