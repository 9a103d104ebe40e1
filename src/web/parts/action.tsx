import { type ComponentChildren, createContext } from 'preact'
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { second } from '../../limits.js'
import type { Tone } from './badge.js'
import { Problem } from './notice.js'
import { Words } from './text.js'
import { useId } from './use-id.js'

const outcomeMs = 12 * second

interface Deed {
  /** The words on the button that does it. */
  label: string
  /** Red, for what ends or undoes work. */
  grave?: boolean
  /** What is asked first. Without it, the deed is done at once. */
  confirm?: { title: string; body: ComponentChildren }
  run(form: FormData): Promise<{ message: string }>
}

/** Why nothing can be done just now, or undefined when it can. */
export const Lock = createContext<string | undefined>(undefined)
const Begin = createContext<(deed: Deed) => void>(() => undefined)

export function Action({ primary, about, ...deed }: Deed & { primary?: boolean; about?: string }) {
  const lock = useContext(Lock)
  const begin = useContext(Begin)
  return (
    <button
      type="button"
      class={primary ? 'primary' : deed.grave ? 'grave' : undefined}
      aria-label={about && `${deed.label}: ${about}`}
      aria-haspopup={deed.confirm && 'dialog'}
      disabled={lock !== undefined}
      title={lock}
      onClick={() => begin(deed)}
    >
      {deed.label}
    </button>
  )
}

function Confirmation({ deed, onEnd }: { deed: Deed; onEnd(message?: string): void }) {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({})
  useLayoutEffect(() => dialog.current?.showModal(), [])
  const submit = (form: HTMLFormElement) => {
    setState({ busy: true })
    deed.run(new FormData(form)).then(
      ({ message }) => dialog.current?.close(message),
      (error: Error) => setState({ error }),
    )
  }
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onCancel={(event) => state.busy && event.preventDefault()}
      onClose={({ currentTarget }) => onEnd(currentTarget.returnValue)}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault()
          submit(event.currentTarget)
        }}
      >
        <h2 id={id}>{deed.confirm?.title}</h2>
        {deed.confirm?.body}
        {state.error && <Problem error={state.error} />}
        <div class="buttons">
          <button type="button" disabled={state.busy} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={deed.grave ? 'primary grave' : 'primary'} disabled={state.busy}>
            {state.busy ? 'Working…' : deed.label}
          </button>
        </div>
      </form>
    </dialog>
  )
}

/** Holds the dialog and the outcome above the views, as a deed's own events often remove its button. */
export function Deeds({ children }: { children: ComponentChildren }) {
  const [asking, setAsking] = useState<Deed>()
  const [outcome, setOutcome] = useState<{ message: string; tone: Tone }>()
  // A failure stays until it is dismissed.
  useEffect(() => {
    const timer = outcome?.tone === 'good' ? setTimeout(() => setOutcome(undefined), outcomeMs) : undefined
    return () => clearTimeout(timer)
  }, [outcome])
  const begin = (deed: Deed) => {
    setOutcome(undefined)
    if (deed.confirm) return setAsking(deed)
    setOutcome({ message: 'Working…', tone: 'busy' })
    deed.run(new FormData()).then(
      ({ message }) => setOutcome({ message, tone: 'good' }),
      ({ message }: Error) => setOutcome({ message, tone: 'bad' }),
    )
  }
  const onEnd = (message?: string) => {
    setAsking(undefined)
    if (message) setOutcome({ message, tone: 'good' })
  }
  return (
    <Begin.Provider value={begin}>
      {children}
      {asking && <Confirmation deed={asking} onEnd={onEnd} />}
      <div class="toasts" role="status">
        {outcome && (
          <p class={`toast ${outcome.tone}`}>
            <span>
              <Words text={outcome.message} />
            </span>
            <button type="button" onClick={() => setOutcome(undefined)}>
              Dismiss
            </button>
          </p>
        )}
      </div>
    </Begin.Provider>
  )
}
