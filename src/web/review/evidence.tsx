import { limits } from '../../limits.js'
import { crashCause, keptFilesOf } from '../../projections/digest/evidence.js'
import { excerptOf } from '../../projections/evidence/excerpt.js'
import {
  checksOf,
  currentCheck,
  currentStatus,
  currentWitness,
  uncheckedCommits,
  whyUnwitnessed,
} from '../../projections/evidence/lookups.js'
import { type Fact, factNames } from '../../projections/evidence/proof.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { capital, shortCommit } from '../../text/wording.js'
import { Badge } from '../parts/badge.js'
import { Field, Fields } from '../parts/fields.js'
import { Output, OutsideLink, Words } from '../parts/text.js'

const excerpt = (output: string): string => excerptOf(output, limits.outputChars)

function Witness({ task }: { task: TaskRecord }) {
  const { witness } = task.document
  if (witness === null) return <Field name="Witness">The task names none.</Field>
  const verdict = currentWitness(task)
  const why = whyUnwitnessed(task)
  const remark = verdict ? verdict.heads.map(({ head }) => `on \`${shortCommit(head)}\``).join(', ') : why
  return (
    <Field name="Witness">
      <Badge word={verdict ? (verdict.passed ? 'passed' : 'failed') : 'not run'} /> <Words text={witness} />{' '}
      <span class="soft">{remark && <Words text={remark} />}</span>
      {verdict?.output.trim() && (
        <Output label="Output of the witness" text={verdict.passed ? verdict.output : excerpt(verdict.output)} />
      )}
    </Field>
  )
}

function Checks({ task, change }: { task: TaskRecord; change: Change }) {
  const check = currentCheck(task, change)
  const checks = checksOf(task, change)
  const { detail, conflicts = [] } = currentStatus(change) ?? {}
  return (
    <Field name="Checks">
      <Badge word={checks === 'none' ? 'none ran' : checks} /> in {change.repo} {detail && `(${detail})`}
      {uncheckedCommits(task, change).length > 0 && <p>The evidence is stale: {change.base} has moved since.</p>}
      {conflicts.length > 0 && <p>It conflicts in {conflicts.join(', ')}.</p>}
      {checks === 'red' && check && <Output label="Output of the check" text={excerpt(check.output)} />}
    </Field>
  )
}

function Branch({ change: { branch, base, pullRequest, merge } }: { change: Change }) {
  const undo = merge?.reverted
  const story = [
    `\`${branch}\``,
    merge && `merged into \`${base}\` as \`${shortCommit(merge.commit)}\``,
    undo?.commit && `reverted by \`${shortCommit(undo.commit)}\``,
  ]
  return (
    <Field name="Branch">
      <Words text={story.filter(Boolean).join(', ')} />{' '}
      {pullRequest && <OutsideLink url={pullRequest.url} text={`pull request ${pullRequest.number}`} />}{' '}
      {undo?.pullRequest && <OutsideLink url={undo.pullRequest.url} text={`revert in ${undo.pullRequest.number}`} />}
    </Field>
  )
}

function Unfinished({ shift, task }: { shift: Shift; task: TaskRecord }) {
  const { end, exit } = shift.leases.get(task.workLease ?? '') ?? {}
  const kept = keptFilesOf(task)
  return (
    <Fields>
      <Field name="Witness">The work is unfinished, so nothing was checked.</Field>
      {end?.outcome === 'dead' && (
        <Field name="Crashed">
          {capital(crashCause(end.reason))}
          {exit?.output.trim() && <Output label="Its output" text={excerpt(exit.output)} />}
        </Field>
      )}
      {kept && (
        <Field name="Files">
          <Words text={capital(kept)} />
        </Field>
      )}
    </Fields>
  )
}

/** What others than the worker found. */
export function Evidence({ shift, task, facts }: { shift: Shift; task: TaskRecord; facts: Fact[] }) {
  if (!task.result) return <Unfinished shift={shift} task={task} />
  return (
    <Fields>
      <Witness task={task} />
      {task.result.changes.map((change) => (
        <Checks key={change.repo} task={task} change={change} />
      ))}
      {facts.map(
        ({ kind, detail }) =>
          detail && (
            <Field key={kind} name={factNames[kind]}>
              <Words text={capital(detail)} />
            </Field>
          ),
      )}
      {task.result.changes.map((change) => (
        <Branch key={change.repo} change={change} />
      ))}
    </Fields>
  )
}
