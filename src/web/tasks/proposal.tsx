import { useEffect, useRef, useState } from 'preact/hooks'
import type { ProposedNight } from '../../server/evening-routes.js'
import { routes } from '../../server/routes.js'
import { capital, plural } from '../../text/wording.js'
import { hrefOf } from '../address.js'
import { call } from '../data/api.js'
import { dayAndClock, localTimes } from '../format.js'
import { Action } from '../parts/action.js'
import { Badge } from '../parts/badge.js'
import { Field, Fields } from '../parts/fields.js'
import { Notice } from '../parts/notice.js'
import { Fold, Panel } from '../parts/panel.js'
import { Output, Words } from '../parts/text.js'

function Outlook({ task: { title, runs, unattended, reason } }: { task: ProposedNight['tasks'][number] }) {
  return (
    <li class="line">
      <div>
        <b>{title}</b>
        {runs && reason && (
          <p class="soft">
            <Words text={capital(reason)} />
          </p>
        )}
      </div>
      {!runs && <Badge word="will not start" tone="bad" />}
      {runs && (unattended ? <Badge word="may merge unattended" tone="busy" /> : <Badge word="you merge it" />)}
    </li>
  )
}

function Troubles({ proposal: { errors, warnings, checks } }: { proposal: ProposedNight }) {
  const own = checks.filter(({ message }) => ![...errors, ...warnings].includes(message))
  const said = (status: string) => own.flatMap((it) => (it.status === status ? `${it.name}: ${it.message}` : []))
  const byTone = { bad: [...errors, ...said('failed')], yours: [...warnings, ...said('warning')] }
  return (
    <>
      {(['bad', 'yours'] as const).flatMap((tone) =>
        byTone[tone].map((text) => <Notice key={text} tone={tone} text={capital(localTimes(text))} />),
      )}
    </>
  )
}

/** What may happen tonight, and at what most cost. The grant is of exactly this. */
export function Proposal({ proposal, onGranted }: { proposal: ProposedNight; onGranted(): void }) {
  const { id, ok, slot, reviewAt, tasks, terms, checks, review, brief } = proposal
  const [minutes, setMinutes] = useState(String(review?.minutes ?? ''))
  const top = useRef<HTMLDivElement>(null)
  useEffect(() => top.current?.scrollIntoView({ block: 'nearest' }), [])
  async function grant() {
    const body = { minutes: minutes === '' ? undefined : Math.max(0, Number(minutes)) }
    const outcome = await call(routes.grant, { proposal: id }, { body })
    onGranted()
    location.hash = hrefOf('shifts', outcome.slot)
    return outcome
  }
  const fine = checks.filter(({ status }) => status === 'ok').length
  return (
    <div class="proposal" ref={top}>
      <Panel title="What may happen" aside={`${slot}, until ${dayAndClock(reviewAt)}`}>
        <ol class="rows">
          {tasks.map((task) => (
            <Outlook key={task.id} task={task} />
          ))}
        </ol>
        <div class="body">
          <Fields>
            {terms.map(({ name, text }) => (
              <Field key={name + text} name={capital(name)}>
                {text}
              </Field>
            ))}
            <Field name="Doctor">{`${fine} of ${plural(checks.length, 'item')} are fine`}</Field>
          </Fields>
        </div>
        <Troubles proposal={proposal} />
        <Fold summary="The brief">
          <Output label="The brief" text={brief} />
        </Fold>
        <footer class="choice body">
          {ok && review && (
            <label class="check">
              <input
                type="number"
                inputMode="decimal"
                min={0}
                step="any"
                value={minutes}
                onInput={({ currentTarget }) => setMinutes(currentTarget.value)}
              />
              minutes reviewing {review.slot}
            </label>
          )}
          {ok ? <Action primary label="Grant the night" run={grant} /> : <p>Mend what is red, and preview it again.</p>}
        </footer>
      </Panel>
    </div>
  )
}
