import { whyStale } from '../../projections/evidence/lookups.js'
import { proofOf } from '../../projections/evidence/proof.js'
import { tasksUnder } from '../../projections/merge/stack.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { TaskRecord } from '../../projections/shift/state.js'
import { actsOn, offersFor } from '../../rules/review/offers.js'
import { routes } from '../../server/routes.js'
import { call } from '../data/api.js'
import { Action } from '../parts/action.js'
import { Notice } from '../parts/notice.js'
import { Words } from '../parts/text.js'
import type { ShiftView } from '../shift/view.js'

interface Target {
  slot: string
  task: string
}

const textOf = (form: FormData): string => String(form.get('text')).trim()

export function Answer({ question, ...target }: Target & { question: string }) {
  const body = (
    <>
      <blockquote>
        <Words text={question} />
      </blockquote>
      <label>
        Your answer
        <textarea name="text" rows={4} required />
      </label>
    </>
  )
  return (
    <Action
      label="Answer"
      about={target.task}
      confirm={{ title: `${target.task} asks`, body }}
      run={(form) => call(routes.answer, target, { body: { text: textOf(form) } })}
    />
  )
}

export function Retry(target: Target) {
  const body = (
    <label>
      What should the next worker know? (optional)
      <textarea name="text" rows={4} />
    </label>
  )
  return (
    <Action
      label="Retry"
      about={target.task}
      confirm={{ title: `Send ${target.task} back to a worker?`, body }}
      run={(form) => call(routes.retry, target, { body: { text: textOf(form) || undefined } })}
    />
  )
}

export function Launch(target: Target) {
  return <Action label="Launch" about={target.task} run={() => call(routes.launch, target)} />
}

function destinationOf({ result }: TaskRecord): string {
  return (result?.changes ?? []).map(({ repo, base }) => `\`${base}\` of ${repo}`).join(' and ')
}

function Merge({
  shiftView: { slot, shift },
  task,
  isFaulty,
}: {
  shiftView: ShiftView
  task: TaskRecord
  isFaulty: boolean
}) {
  // The commits on screen: a branch that has moved since is refused.
  const heads = task.result?.changes.map(({ repo, head }) => ({ repo, head }))
  const isStale = whyStale(task) !== undefined
  const recheck = taskCommand(shift, 'recheck', task.id)
  const under = tasksUnder(shift, task)
  const stack = under.length > 0
  const body = (
    <>
      <p>
        <Words
          text={`It goes into ${destinationOf(task)}, as your own merge. On record: ${proofOf(shift, task).summary}.`}
        />
      </p>
      {stack && <p>It is stacked on {under.join(', ')}, which will be merged first.</p>}
      {isFaulty && <Notice tone="bad" text="Something is wrong with it, and the watcher would not merge it." />}
      {isStale && <Notice tone="bad" text={`Its evidence is stale. \`${recheck}\` gathers it again.`} />}
    </>
  )
  return (
    <Action
      primary={!isFaulty}
      label={stack ? 'Merge the stack' : 'Merge'}
      about={task.id}
      confirm={{ title: `Merge ${task.id}?`, body }}
      run={() => call(routes.merge, { slot, task: task.id }, { body: { heads, anyway: isStale, stack } })}
    />
  )
}

function Revert({ slot, task }: { slot: string; task: TaskRecord }) {
  const text = `A new commit undoes it on ${destinationOf(task)}. Where that is protected, a pull request is opened.`
  const body = (
    <p>
      <Words text={text} />
    </p>
  )
  return (
    <Action
      grave
      label="Revert"
      about={task.id}
      confirm={{ title: `Revert ${task.id}?`, body }}
      run={() => call(routes.revert, { slot, task: task.id })}
    />
  )
}

function Leave({ label, action, ...target }: Target & { label: string; action: 'kept' | 'skipped' }) {
  return <Action label={label} about={target.task} run={() => call(routes.reviewed, target, { body: { action } })} />
}

/** What `shiftledger review` offers for a task. One that has been decided can still be reverted or sent back. */
export function TaskActions({
  shiftView,
  task,
  isFaulty,
}: {
  shiftView: ShiftView
  task: TaskRecord
  isFaulty: boolean
}) {
  const { slot, shift, status } = shiftView
  const [acts, target] = [actsOn(shift, task), { slot, task: task.id }]
  const canMerge = acts.includes('merge') || acts.includes('merge-stack')
  const question = task.question ?? status.tasks.find(({ id }) => id === task.id)?.reason ?? ''
  return (
    <div class="buttons">
      {acts.includes('answer') && <Answer {...target} question={question} />}
      {canMerge && <Merge shiftView={shiftView} task={task} isFaulty={isFaulty} />}
      {canMerge && !task.reviewed && <Leave {...target} label="Skip" action="skipped" />}
      {offersFor(shift, task).includes('keep') && <Leave {...target} label="Keep" action="kept" />}
      {acts.includes('retry') && <Retry {...target} />}
      {acts.includes('revert') && <Revert slot={slot} task={task} />}
    </div>
  )
}
