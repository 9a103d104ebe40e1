import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { TaskRecord } from '../../projections/shift/state.js'
import { routes } from '../../server/routes.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { Field, Fields } from '../parts/fields.js'
import { Output, Words } from '../parts/text.js'

/** As data, since an `img` cannot send the token, and a worker's SVG opened as a blob would share this origin. */
async function figureUrl(slot: string, task: string): Promise<string> {
  const blob = await (await call(routes.figure, { slot, task })).blob()
  const reader = new FileReader()
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(blob)
  })
}

/** At its own size, to be scrolled. */
function Enlarged({ children, onClose }: { children: ComponentChildren; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => dialog.current?.showModal(), [])
  return (
    <dialog ref={dialog} class="enlarged" aria-label="Figure" onClose={onClose}>
      <button type="button" onClick={() => dialog.current?.close()}>
        Close
      </button>
      <div>{children}</div>
    </dialog>
  )
}

function Figure({ slot, task, name }: { slot: string; task: string; name: string }) {
  const { value, error } = useReply(() => figureUrl(slot, task), [slot, task, name])
  const [isLarge, setIsLarge] = useState(false)
  const image = value && <img src={value} alt={`The worker’s figure, ${name}`} />
  return (
    <figure>
      <button type="button" class="thumbnail" aria-label={`Enlarge ${name}`} onClick={() => setIsLarge(true)}>
        {image}
      </button>
      {isLarge && <Enlarged onClose={() => setIsLarge(false)}>{image}</Enlarged>}
      <figcaption class="soft">
        <code>{name}</code> {error?.message}
      </figcaption>
    </figure>
  )
}

function Said({ name, text }: { name: string; text: string | null | undefined }) {
  return <Field name={name}>{text?.trim() && <Words text={text} />}</Field>
}

/** The worker's own word, which nobody has checked. */
export function Claims({ slot, task }: { slot: string; task: TaskRecord }) {
  const { proof, summary, decisions, workLease } = task
  return (
    <Fields>
      {proof ? (
        <>
          {proof.lease !== workLease && <Field name="Note">This proof is from an earlier attempt.</Field>}
          <Said name="Claim" text={proof.claim} />
          <Said name="Before" text={proof.before} />
          <Said name="After" text={proof.after} />
          {proof.figure && (
            <Field name="Figure">
              <Figure slot={slot} task={task.id} name={proof.figure} />
            </Field>
          )}
          {(proof.witness || proof.output) && (
            <Field name="Its own run">
              {proof.witness && <Words text={proof.witness} />}
              {proof.output && <Output label="Output of its own run" text={proof.output} />}
            </Field>
          )}
          <Said name="Not checked" text={proof.notChecked} />
        </>
      ) : (
        <Field name="Claim">It made none.</Field>
      )}
      {summary && summary !== proof?.claim && <Said name="Last word" text={summary} />}
      {decisions.length > 0 && <Said name="Decided" text={decisions.join('\n')} />}
    </Fields>
  )
}
