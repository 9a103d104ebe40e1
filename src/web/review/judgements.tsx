import type { Draft, Push } from '../../projections/shift/state.js'
import { routes } from '../../server/routes.js'
import { plural } from '../../text/wording.js'
import { call } from '../data/api.js'
import { clock, dotted } from '../format.js'
import { Action } from '../parts/action.js'
import { Badge } from '../parts/badge.js'
import { Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import type { ShiftView } from '../shift/view.js'

function DraftRow({ slot, draft }: { slot: string; draft: Draft }) {
  const { name, line, approved, task } = draft
  const decide = (approved: boolean) => () => call(routes.draft, { slot, draft: name }, { body: { approved } })
  const facts = [
    `from ${task}`,
    line.consequence && `tier ${line.consequence}`,
    line.witness && `witness ${line.witness}`,
  ]
  const reject = { title: 'Reject this draft?', body: <p>“{line.title}” will not become a task.</p> }
  return (
    <li class="choice">
      <div>
        <b>{line.title}</b>
        {line.text && (
          <p class="prose">
            <Words text={line.text} />
          </p>
        )}
        <p class="soft">
          <Words text={dotted(facts)} />
        </p>
      </div>
      {approved === null ? (
        <div class="buttons">
          <Action label="Approve" about={line.title} run={decide(true)} />
          <Action grave label="Reject" about={line.title} confirm={reject} run={decide(false)} />
        </div>
      ) : (
        <Badge word={approved ? 'approved' : 'rejected'} />
      )}
    </li>
  )
}

export function Drafts({ shiftView: { slot, shift } }: { shiftView: ShiftView }) {
  const drafts = [...shift.drafts.values()]
  if (drafts.length === 0) return null
  return (
    <Panel title="Proposed drafts" count={shift.drafts.size}>
      <ul class="rows">
        {drafts.map((draft) => (
          <DraftRow key={draft.name} slot={slot} draft={draft} />
        ))}
      </ul>
    </Panel>
  )
}

function AlertRow({ slot, push }: { slot: string; push: Push }) {
  const { cause, text, judged } = push
  const judge = (needed: boolean) => () => call(routes.push, { slot }, { body: { cause, needed } })
  const body = <p>It counts against the watcher’s right to wake you, which may then be revoked.</p>
  return (
    <li class="choice">
      <div>
        <p>
          <Words text={text} />
        </p>
        <p class="soft">{dotted([push.class, push.task, clock(push.at)])}</p>
      </div>
      {judged ? (
        <Badge word={judged.needed ? 'needed' : 'not needed'} />
      ) : (
        <div class="buttons">
          <Action label="Needed" about={text} run={judge(true)} />
          <Action label="Not needed" about={text} confirm={{ title: 'Was it unnecessary?', body }} run={judge(false)} />
        </div>
      )}
    </li>
  )
}

export function Alerts({ shiftView: { slot, shift } }: { shiftView: ShiftView }) {
  const sent = [...shift.pushes.values()].filter((push) => push.state === 'sent')
  if (sent.length === 0) return null
  return (
    <Panel title="Worth being woken for?" count={sent.length}>
      <ul class="rows">
        {sent.map((push) => (
          <AlertRow key={push.cause} slot={slot} push={push} />
        ))}
      </ul>
    </Panel>
  )
}

export function Minutes({ shiftView: { slot, status } }: { shiftView: ShiftView }) {
  const body = (
    <label>
      Minutes ({status.counters.reviewMinutesPlanned} were planned)
      <input name="minutes" type="number" inputMode="decimal" min={0} step="any" required />
    </label>
  )
  return (
    <Action
      label="Record"
      about="review minutes"
      confirm={{ title: 'How long did this review take?', body }}
      run={(form) => call(routes.minutes, { slot }, { body: { minutes: Number(form.get('minutes')) } })}
    />
  )
}

export function YourMinutes({ shiftView }: { shiftView: ShiftView }) {
  const { shift, status } = shiftView
  const taken = shift.reviewMinutes ?? shift.brief.reviewMinutesActual
  return (
    <Panel title="Your minutes">
      <div class="choice body">
        <p>
          {plural(status.counters.reviewMinutesPlanned, 'minute')} planned,{' '}
          {taken === null ? 'and none recorded. The next night needs them.' : `${taken} taken.`}
        </p>
        <Minutes shiftView={shiftView} />
      </div>
    </Panel>
  )
}
