import { ruleNames, ruleSchema } from '../../events/values.js'
import type { AgendaItem, Next } from '../../projections/digest/agenda.js'
import { standingOf } from '../../projections/shift/standing.js'
import { routes } from '../../server/routes.js'
import { capital } from '../../text/wording.js'
import { call } from '../data/api.js'
import { localTimes } from '../format.js'
import { Action } from '../parts/action.js'
import { Badge, StandingBadge, type Tone } from '../parts/badge.js'
import { Empty, Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { Minutes } from '../review/judgements.js'
import { itemHref } from '../review/queue.js'
import { Answer, Launch } from '../review/task-actions.js'
import { Resume } from './heading.js'
import { type ShiftView, taskHref } from './view.js'

const tones: Record<Next, Tone> = {
  merge: 'yours',
  read: 'bad',
  answer: 'yours',
  fix: 'bad',
  blocked: 'quiet',
  done: 'good',
}

export function verbOf(item: AgendaItem): string | undefined {
  return item.command?.split(' ')[1]
}

/** The page's way to do the command of an item about a whole shift, or else that command. */
export function ShiftMend({ slot, item }: { slot: string; item: AgendaItem }) {
  const rule = ruleSchema.options.find((it) => ruleNames[it] === item.command?.split(' ')[2])
  if (verbOf(item) === 'resume') return <Resume slot={slot} />
  if (verbOf(item) !== 'reinstate' || !rule) return <code class="command">{item.command}</code>
  const confirm = {
    title: `Reinstate the ${ruleNames[rule]} rule?`,
    body: <p>What revoked it cannot do so a second time.</p>,
  }
  const run = () => call(routes.reinstate, { slot }, { body: { rule } })
  return <Action label="Reinstate" about={ruleNames[rule]} confirm={confirm} run={run} />
}

/** Work and drafts are read before they are decided, so those are links. */
function Mend({ shiftView, item }: { shiftView: ShiftView; item: AgendaItem }) {
  const { slot, shift, isPast } = shiftView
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
    case 'retry':
    case 'recheck':
      return read(
        isPast || !shift.tasks.has(task) ? taskHref(shiftView, task) : itemHref({ slot, kind: 'task', id: task }),
      )
    case 'drafts': {
      const waiting = [...shift.drafts.values()].find(({ approved }) => approved === null)
      return read(itemHref({ slot, kind: 'draft', id: waiting?.name ?? '' }))
    }
    case 'answer':
      return <Answer slot={slot} task={task} question={shift.tasks.get(task)?.question ?? item.what} />
    case 'launch':
      return <Launch slot={slot} task={task} />
    case 'review':
      return <Minutes shiftView={shiftView} />
    case 'explain':
    case undefined:
      return null
    default:
      return <ShiftMend slot={slot} item={item} />
  }
}

function Row({ shiftView, item }: { shiftView: ShiftView; item: AgendaItem }) {
  const { shift } = shiftView
  const task = shift.tasks.get(item.task ?? '')
  return (
    <li class="item">
      {task ? <StandingBadge standing={standingOf(shift, task)} /> : <Badge word={item.next} tone={tones[item.next]} />}
      <div>
        {item.task && <a href={taskHref(shiftView, item.task)}>{task?.document.title || item.task}</a>}
        <p class={item.task ? 'soft' : undefined}>
          <Words text={task?.question ? item.what : capital(localTimes(item.what))} />
        </p>
      </div>
      <Mend shiftView={shiftView} item={item} />
    </li>
  )
}

export function Agenda({ shiftView }: { shiftView: ShiftView }) {
  const { shift, agenda } = shiftView
  // The heading lifts a STOP. A row for it would go under the finger, and bring the next one there.
  const items = agenda.filter((item) => !(item.next === 'blocked' && verbOf(item) === 'resume'))
  const pending = items.filter(({ next }) => next !== 'done').length
  return (
    <Panel title="Needs you" count={pending}>
      {pending === 0 && (
        <Empty>
          Nothing {shift.stop && !shift.closed && 'else '}needs you{shift.closed ? '.' : ' yet.'}
        </Empty>
      )}
      <ul class="rows agenda">
        {items.map((item) => (
          <Row key={`${item.task} ${item.command}`} shiftView={shiftView} item={item} />
        ))}
      </ul>
    </Panel>
  )
}
