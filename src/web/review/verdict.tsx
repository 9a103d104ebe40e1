import { isDoubtful, type Proof, readingOf, somePlaces } from '../../projections/evidence/proof.js'
import type { TaskRecord } from '../../projections/shift/state.js'
import { printable } from '../../text/printable.js'
import { capital } from '../../text/wording.js'
import { localTimes } from '../format.js'
import type { Tone } from '../parts/badge.js'
import { Field, Fields } from '../parts/fields.js'
import { Words } from '../parts/text.js'

function Listed({ name, items }: { name: string; items: string[] }) {
  return items.length > 0 ? <Field name={name}>{printable(items.join('\n'))}</Field> : null
}

function Untested({ proof }: { proof: Proof }) {
  const [reading, { hunks }] = [readingOf(proof), proof]
  if (!reading || !hunks) return null
  const places = somePlaces(hunks.unvouched, hunks.counts.unvouched)
  return <Field name="Untested">{printable(`${capital(reading)}, marked in the diff: ${places}`)}</Field>
}

interface VerdictProps {
  task: TaskRecord
  proof: Proof
  tone: Tone
  /** Why it stands as it does. */
  reason: string
}

/** What to know before reading: why it is here, what the person had said, and what the evidence leaves to them. */
export function Verdict({ task: { question, result, returned }, proof, tone, reason }: VerdictProps) {
  return (
    <div class={`verdict-box ${tone}`}>
      <p>
        <Words text={question ?? capital(localTimes(reason))} />
      </p>
      <Fields>
        {returned?.remark && (
          <Field name="You said">
            <Words text={returned.remark} />
          </Field>
        )}
        {result && (
          <Field name="Proof">
            <span class={isDoubtful(proof) ? 'doubtful' : undefined}>{printable(capital(proof.summary))}</span>
          </Field>
        )}
        <Untested proof={proof} />
        <Listed name="Old tests" items={proof.oldTests.map((path) => `${path} was changed`)} />
        <Listed name="Guarded" items={proof.guarded.map(({ path, why }) => `${path} (${why})`)} />
        <Listed name="Objections" items={proof.findings} />
      </Fields>
    </div>
  )
}
