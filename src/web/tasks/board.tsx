import { type Tone, toneOf } from '../../projections/shift/standing.js'
import type { BoardTask } from '../../server/evening-routes.js'
import { capital, grouped } from '../../text/wording.js'
import { hrefOf, param, setParam, useTitle } from '../address.js'
import { localTimes } from '../format.js'
import { Awaited } from '../parts/awaited.js'
import { StandingBadge } from '../parts/badge.js'
import { Empty } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { useSome } from '../parts/use-some.js'
import { itemHref } from '../review/queue.js'
import type { Listing } from '../shifts.js'
import { type Night, type Tasks, useNight, useTasks } from './use-night.js'
import { Import, NewTask } from './write.js'

const columns = ['To do', 'Running', 'Needs you', 'Finished'] as const
type ColumnName = (typeof columns)[number]

const byTone: Record<Tone, ColumnName> = {
  quiet: 'To do',
  busy: 'Running',
  yours: 'Needs you',
  bad: 'Needs you',
  good: 'Finished',
}

function columnOf({ standing }: BoardTask): ColumnName {
  return standing === 'dropped' ? 'Finished' : byTone[toneOf[standing]]
}

/** Where there is most to see of it. */
export function hrefOfTask(task: BoardTask): string {
  const { id, slot, standing } = task
  if (!slot || standing === 'waiting' || standing === 'skipped') return hrefOf('tasks', id)
  return columnOf(task) === 'Needs you' ? itemHref({ slot, kind: 'task', id }) : hrefOf('shifts', slot, 'tasks', id)
}

function Card({ task, night }: { task: BoardTask; night: Night }) {
  const { id, title, standing, reason } = task
  const isChosen = night.tasks.includes(task)
  return (
    <li class={isChosen ? 'panel card chosen' : 'panel card'}>
      <a href={hrefOfTask(task)}>{title || id}</a>
      <p class="soft brief">
        <Words text={capital(localTimes(reason))} />
      </p>
      <div class="choice">
        <StandingBadge standing={standing} />
        {night.canTake(task) && (
          <label class="check">
            <input
              type="checkbox"
              aria-label={`Tonight: ${id}`}
              checked={isChosen}
              onChange={() => (isChosen ? night.remove(id) : night.add(id))}
            />
            Tonight
          </label>
        )}
      </div>
    </li>
  )
}

function Column({ name, tasks, night }: { name: ColumnName; tasks: BoardTask[]; night: Night }) {
  const [some, more] = useSome(tasks, { Finished: 8, 'To do': 50 }[name as string] ?? Number.POSITIVE_INFINITY)
  return (
    <section class={tasks.length > 0 ? 'column' : 'column vacant'} aria-label={name}>
      <h3>
        {name} <span class="count">{grouped(tasks.length)}</span>
      </h3>
      <ul>
        {some.map((task) => (
          <Card key={task.id} task={task} night={night} />
        ))}
      </ul>
      {more}
    </section>
  )
}

function Columns({ value, again }: { value: Tasks; again(): void }) {
  const night = useNight(value)
  const words = param('filter').toLowerCase().split(/\s+/)
  const found = value.tasks.filter(({ id, title, standing }) =>
    words.every((word) => `${id} ${title} ${standing}`.toLowerCase().includes(word)),
  )
  const onWritten = (ids: string[]) => {
    night.add(...ids)
    again()
  }
  return (
    <>
      <header class="masthead">
        <h1>Tasks</h1>
        <div class="buttons tools">
          <input
            type="search"
            aria-label="Filter tasks"
            placeholder="Filter"
            value={param('filter')}
            onInput={({ currentTarget }) => setParam('filter', currentTarget.value)}
          />
          <Import repos={value.repos} onWritten={onWritten} />
          <NewTask repos={value.repos} onWritten={onWritten} />
          <a class="button primary" href={hrefOf('tonight')}>
            Plan tonight {night.tasks.length > 0 && <span class="pill">{night.tasks.length}</span>}
          </a>
        </div>
      </header>
      {value.tasks.length === 0 && <Empty>There is no task yet. Write one, or import an issue.</Empty>}
      <div class="board">
        {columns.map((name) => (
          <Column key={name} name={name} tasks={found.filter((task) => columnOf(task) === name)} night={night} />
        ))}
      </div>
    </>
  )
}

export function Board({ listing }: { listing: Listing }) {
  useTitle('Tasks')
  const reply = useTasks(listing)
  return <Awaited reply={reply}>{(value) => <Columns value={value} again={reply.again} />}</Awaited>
}
