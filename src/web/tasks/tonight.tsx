import { useContext, useState } from 'preact/hooks'
import { usualSessions } from '../../rules/start/carry-over.js'
import type { NightCaps, ProposedNight } from '../../server/evening-routes.js'
import { routes } from '../../server/routes.js'
import { hrefOf, useTitle } from '../address.js'
import { call } from '../data/api.js'
import { useStored } from '../data/use-stored.js'
import { Lock } from '../parts/action.js'
import { Awaited } from '../parts/awaited.js'
import { Notice, Problem } from '../parts/notice.js'
import { Empty, Panel } from '../parts/panel.js'
import type { Listing } from '../shifts.js'
import { hrefOfTask } from './board.js'
import { Proposal } from './proposal.js'
import { type Night, type Tasks, useNight, useTasks } from './use-night.js'

type Typed = Partial<Record<keyof NightCaps | 'until', string>>

/** The next seven o'clock, as a date field has it: in local time, with no zone. */
function nextMorning(): string {
  const morning = new Date()
  if (morning.getHours() >= 7) morning.setDate(morning.getDate() + 1)
  const twoDigits = (value: number) => String(value).padStart(2, '0')
  return `${morning.getFullYear()}-${twoDigits(morning.getMonth() + 1)}-${twoDigits(morning.getDate())}T07:00`
}

function Order({ night: { tasks, swap, remove } }: { night: Night }) {
  const choose = <a href={hrefOf('tasks')}>Choose tasks</a>
  return (
    <Panel title="In this order" count={tasks.length} aside={choose}>
      {tasks.length === 0 && <Empty>No task is chosen, and none is left over from an earlier night.</Empty>}
      <ol class="rows order">
        {tasks.map((task, index) => (
          <li key={task.id}>
            <span class="count">{index + 1}</span>
            <a href={hrefOfTask(task)}>{task.title}</a>
            <button
              type="button"
              aria-label={`Earlier: ${task.id}`}
              disabled={index === 0}
              onClick={() => swap(index, index - 1)}
            >
              ↑
            </button>
            <button
              type="button"
              aria-label={`Later: ${task.id}`}
              disabled={index === tasks.length - 1}
              onClick={() => swap(index, index + 1)}
            >
              ↓
            </button>
            <button
              type="button"
              aria-label={`Not tonight: ${task.id}`}
              onClick={({ detail }) => detail < 2 && remove(task.id)}
            >
              ×
            </button>
          </li>
        ))}
      </ol>
    </Panel>
  )
}

const capFields = [
  { name: 'mergeCap', label: 'Unattended merges', min: 0, required: true },
  { name: 'costBudget', label: 'Cost, in dollars', min: 0, step: 'any', placeholder: 'no limit' },
  { name: 'maxWorkers', label: 'Workers at once', min: 1, required: true },
  { name: 'maxSessions', label: 'Sessions in all', min: 1, required: true },
  { name: 'tokenBudget', label: 'Tokens', min: 0, placeholder: 'no limit' },
] as const

function Plan({ value }: { value: Tasks }) {
  const [night, lock] = [useNight(value), useContext(Lock)]
  const [typed, setTyped] = useStored<Typed>('caps', {})
  const [checked, setChecked] = useState<{ of: string; proposal?: ProposedNight; error?: Error }>()
  const usual: NightCaps = { maxWorkers: 2, mergeCap: 0, maxSessions: usualSessions(night.tasks.length) }
  const textOf = (name: keyof NightCaps) => typed[name] ?? String(value.carried.caps[name] ?? usual[name] ?? '')
  const until = typed.until ?? nextMorning()
  const caps = Object.fromEntries(
    capFields.map(({ name }) => [name, textOf(name) === '' ? null : Number(textOf(name))]),
  )
  const tasks = night.tasks.map(({ id }) => id)
  // A proposal is shown only beside the choices that it was made from.
  const of = JSON.stringify([tasks, until, caps])
  const current = checked?.of === of ? checked : undefined
  const isChecking = !!current && !current.proposal && !current.error
  function check(event: Event) {
    event.preventDefault()
    setChecked({ of })
    call(routes.propose, {}, { body: { tasks, until: new Date(until).toISOString(), caps } }).then(
      (proposal) => setChecked({ of, proposal }),
      (error: Error) => setChecked({ of, error }),
    )
  }
  const type = ({ currentTarget: { name, value } }: { currentTarget: HTMLInputElement }) =>
    setTyped({ ...typed, [name]: value })
  const forget = () => {
    night.clear()
    setTyped({})
  }
  return (
    <div class="split even">
      <div class="stack">
        <Order night={night} />
        <Panel title="Caps">
          <form class="body terms" onSubmit={check}>
            <label>
              Until
              <input name="until" type="datetime-local" required value={until} onInput={type} />
            </label>
            {capFields.map(({ label, ...field }) => (
              <label key={field.name}>
                {label}
                <input type="number" inputMode="decimal" {...field} value={textOf(field.name)} onInput={type} />
              </label>
            ))}
            <button
              type="submit"
              class={current?.proposal ? undefined : 'primary'}
              title={lock}
              disabled={lock !== undefined || tasks.length === 0 || isChecking}
            >
              {isChecking ? 'Trying all that the night depends on…' : 'Preview the night'}
            </button>
          </form>
          {current?.error && <Problem error={current.error} />}
        </Panel>
      </div>
      {current?.proposal ? (
        <Proposal key={current.proposal.id} proposal={current.proposal} onGranted={forget} />
      ) : (
        <p class="placeholder">
          The preview shows what may happen, and at what most cost. Nothing runs until you grant it.
        </p>
      )}
    </div>
  )
}

export function Tonight({ listing }: { listing: Listing }) {
  useTitle('Tonight')
  const reply = useTasks(listing)
  const open = listing.shifts.find(({ state, source }) => state !== 'closed' && source !== 'mind')
  return (
    <>
      <h1>Tonight</h1>
      {open && <Notice tone="busy" text={`${open.slot} is still open. The next night can be granted once it ends.`} />}
      <Awaited reply={reply}>{(value) => <Plan value={value} />}</Awaited>
    </>
  )
}
