import type { Hunks } from '../../events/evidence.js'
import { hunkLinesIn } from '../../projections/evidence/hunk-lines.js'
import { isDoubtful, type Proof, placeOf, readingOf } from '../../projections/evidence/proof.js'
import { routes } from '../../server/routes.js'
import { printable } from '../../text/printable.js'
import { capital, plural } from '../../text/wording.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { Field, Fields } from '../parts/fields.js'
import { useSome } from '../parts/use-some.js'

/** `heads` names the commits, and is null in a replay of a branch that has moved since. */
interface Source {
  slot: string
  task: string
  heads: string | null
}

function HunkLines({ place, lines }: { place: string; lines: string[] }) {
  const [shown, more] = useSome(lines, 12)
  return (
    <section class="diff" aria-label={place}>
      <div class="file">{place}</div>
      {shown.map((text, index) => (
        <div key={index} class={text.startsWith('+') ? 'added' : 'removed'}>
          {printable(text)}
        </div>
      ))}
      {more}
    </section>
  )
}

/** The places stand alone where the diff cannot be had. */
function Unvouched({ slot, task, heads, hunks }: Source & { hunks: Hunks }) {
  const { value } = useReply(
    async () => ({ linesOf: hunkLinesIn(heads === null ? [] : (await call(routes.diff, { slot, task })).diffs) }),
    [slot, task, heads],
  )
  const [shown, more] = useSome(hunks.unvouched, 6)
  const unlisted = hunks.counts.unvouched - hunks.unvouched.length
  return (
    <>
      {shown.map((hunk) => (
        <HunkLines key={placeOf(hunk)} place={printable(placeOf(hunk))} lines={value?.linesOf(hunk) ?? []} />
      ))}
      {more}
      {unlisted > 0 && <p class="soft">The ledger does not list {plural(unlisted, 'more hunk')}.</p>}
    </>
  )
}

function Listed({ name, items }: { name: string; items: string[] }) {
  return items.length > 0 ? <Field name={name}>{printable(items.join('\n'))}</Field> : null
}

/** What the evidence leaves to the person, and the proof in a sentence. */
export function ReadFirst({ proof, ...source }: Source & { proof: Proof }) {
  const reading = readingOf(proof)
  return (
    <div class="read-first">
      {reading && proof.hunks && (
        <>
          <h3>{capital(reading)}, which no test vouches for</h3>
          <Unvouched {...source} hunks={proof.hunks} />
        </>
      )}
      <Fields>
        <Listed name="Old tests changed" items={proof.oldTests} />
        <Listed name="Guarded files" items={proof.guarded.map(({ path, why }) => `${path} (${why})`)} />
        <Listed name="Objections" items={proof.findings} />
        <Field name="Proof">
          <span class={isDoubtful(proof) ? 'doubtful' : undefined}>{printable(capital(proof.summary))}</span>
        </Field>
      </Fields>
    </div>
  )
}
