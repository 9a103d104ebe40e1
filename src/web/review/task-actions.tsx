import { whyStale } from '../../projections/evidence/lookups.js'
import { isDoubtful, proofOf } from '../../projections/evidence/proof.js'
import { tasksUnder } from '../../projections/merge/stack.js'
import { whyFailing } from '../../projections/shift/standing.js'
import type { TaskRecord } from '../../projections/shift/state.js'
import { actsOn, offersFor } from '../../rules/review/offers.js'
import { routes } from '../../server/routes.js'
import { plural } from '../../text/wording.js'
import { call } from '../data/api.js'
import { type Comments, remarkOf } from '../diff/comments.js'
import { Action } from '../parts/action.js'
import { Notice } from '../parts/notice.js'
import { Words } from '../parts/text.js'
import type { ShiftView } from '../shift/view.js'
import type { Diffs } from './changes.js'

interface Target {
  slot: string
  task: string
}

interface ActionsProps {
  shiftView: ShiftView
  task: TaskRecord
  comments: Comments
  /** The diffs on screen. */
  shown: Diffs | undefined
  /** Whether it can still merge is being asked. */
  isRefreshing: boolean
}

const textOf = (form: FormData): string => String(form.get('text')).trim()

function TextField({ label, required = false }: { label: string; required?: boolean }) {
  return (
    <label>
      {required ? label : `${label} (optional)`}
      <textarea name="text" rows={3} required={required} />
    </label>
  )
}

export function Answer({ question, ...target }: Target & { question: string }) {
  const body = (
    <>
      <blockquote>
        <Words text={question} />
      </blockquote>
      <TextField label="Your answer" required />
    </>
  )
  return (
    <Action
      primary
      label="Answer"
      about={target.task}
      confirm={{ title: `${target.task} asks`, body }}
      run={(form) => call(routes.answer, target, { body: { text: textOf(form) } })}
    />
  )
}

/** Merged work stays merged, and what is said of it becomes a task of its own. */
function SendBack({ comments, isMerged, ...target }: Target & { comments: Comments; isMerged: boolean }) {
  const { written } = comments
  const body = (
    <>
      {written.map(({ place, quote, text }) => (
        <blockquote key={place + quote}>
          <code class="faint">{place}</code>
          <p>{text}</p>
        </blockquote>
      ))}
      <TextField
        label={isMerged ? 'What is still wanted?' : 'What should the next worker know?'}
        required={isMerged && written.length === 0}
      />
    </>
  )
  async function run(form: FormData) {
    const outcome = await call(routes.retry, target, { body: { text: remarkOf(textOf(form), written) || undefined } })
    comments.clear()
    return outcome
  }
  const title = isMerged ? `Follow ${target.task} up with a new task?` : `Send ${target.task} back to a worker?`
  return (
    <Action
      primary={written.length > 0}
      label={isMerged ? 'Follow up' : 'Send back'}
      count={written.length}
      about={target.task}
      confirm={{ title, body }}
      run={run}
    />
  )
}

export function Launch(target: Target) {
  return <Action label="Launch" about={target.task} run={() => call(routes.launch, target)} />
}

function destinationOf({ result }: TaskRecord): string {
  return (result?.changes ?? []).map(({ repo, base }) => `\`${base}\` of ${repo}`).join(' and ')
}

function Merge({ shiftView: { slot, shift }, task, comments, shown, isRefreshing }: ActionsProps) {
  // The commits on screen: a branch that has moved since is refused.
  const heads = (shown ?? task.result?.changes)?.map(({ repo, head }) => ({ repo, head }))
  const [proof, under, unsent] = [proofOf(shift, task), tasksUnder(shift, task), comments.written.length]
  const [isStale, stack] = [whyStale(task) !== undefined, under.length > 0]
  const fault = whyFailing(task) ?? (isDoubtful(proof) ? 'its proof is in doubt' : undefined)
  const body = (
    <>
      <p>
        <Words text={`It goes into ${destinationOf(task)}, as your own merge. On record: ${proof.summary}.`} />
      </p>
      {stack && <p>It is stacked on {under.join(', ')}, which will be merged first.</p>}
      {fault && <Notice tone="bad" text={`The watcher would not merge it: ${fault}.`} />}
      {isStale && <Notice tone="yours" text="Its evidence is stale. Recheck gathers it again." />}
      {unsent > 0 && <Notice tone="yours" text={`A merge does not send your ${plural(unsent, 'comment')}.`} />}
    </>
  )
  return (
    <Action
      isOff={isRefreshing}
      primary={!fault && unsent === 0}
      label={stack ? 'Merge the stack' : 'Merge'}
      about={task.id}
      confirm={{ title: `Merge ${task.id}?`, body }}
      run={() => call(routes.merge, { slot, task: task.id }, { body: { heads, anyway: isStale, stack } })}
    />
  )
}

function Recheck(target: Target) {
  const body = <p>Its branch is updated and its commands run again. Nothing else starts or merges meanwhile.</p>
  const confirm = { title: `Gather the evidence for ${target.task} again?`, body }
  return <Action label="Recheck" about={target.task} confirm={confirm} run={() => call(routes.recheck, target)} />
}

function Revert({ slot, task }: { slot: string; task: TaskRecord }) {
  const text = `A new commit undoes it on ${destinationOf(task)}. Where that is protected, a pull request is opened.`
  const wasUnattended = task.result?.changes.some(({ merge }) => merge && merge.by !== 'person')
  const body = (
    <>
      <p>
        <Words text={text} />
      </p>
      {wasUnattended && (
        <Notice tone="yours" text="This revokes the merge rule: nothing merges unattended until you reinstate it." />
      )}
      <TextField label="Why? Later workers are told" />
    </>
  )
  return (
    <Action
      grave
      label="Revert"
      about={task.id}
      confirm={{ title: `Revert ${task.id}?`, body }}
      run={(form) => call(routes.revert, { slot, task: task.id }, { body: { text: textOf(form) || undefined } })}
    />
  )
}

function Drop(target: Target) {
  const body = (
    <>
      <p>Its pull request is closed, and nothing asks about it again. Its work is kept, and Send back revives it.</p>
      <TextField label="Why?" />
    </>
  )
  return (
    <Action
      grave
      label="Drop"
      about={target.task}
      confirm={{ title: `Drop ${target.task}?`, body }}
      run={(form) => call(routes.drop, target, { body: { text: textOf(form) || undefined } })}
    />
  )
}

/** What `shiftledger review` offers for a task. Keep and Skip stay in place once pressed, so that nothing moves. */
export function TaskActions(props: ActionsProps) {
  const { shiftView, task, comments } = props
  const { slot, shift, status, agenda } = shiftView
  const [acts, target] = [actsOn(shift, task), { slot, task: task.id }]
  const canMerge = acts.includes('merge') || acts.includes('merge-stack')
  const wantsRecheck = whyStale(task) || agenda.some((it) => it.task === task.id && it.command?.includes(' recheck '))
  const question = task.question ?? status.tasks.find(({ id }) => id === task.id)?.reason ?? ''
  const leave = (action: 'kept' | 'skipped') => () => call(routes.reviewed, target, { body: { action } })
  const isOpen = offersFor(shift, task).includes('keep')
  return (
    <div class="buttons">
      {acts.includes('drop') && <Drop {...target} />}
      {acts.includes('revert') && <Revert slot={slot} task={task} />}
      {canMerge && <Action label="Skip" about={task.id} isOff={task.reviewed === 'skipped'} run={leave('skipped')} />}
      {canMerge && wantsRecheck && <Recheck {...target} />}
      {(acts.includes('retry') || acts.includes('follow-up')) && (
        <SendBack {...target} comments={comments} isMerged={acts.includes('follow-up')} />
      )}
      {acts.includes('keep') && <Action primary label="Keep" about={task.id} isOff={!isOpen} run={leave('kept')} />}
      {acts.includes('answer') && <Answer {...target} question={question} />}
      {canMerge && <Merge {...props} />}
    </div>
  )
}
