import { type ComponentChildren, createContext } from 'preact'
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { second } from '../../limits.js'
import { localTimes } from '../format.js'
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
  confirm?: { title: string; body: ComponentChildren; verb?: string }
  run(form: FormData): Promise<{ message: string }>
}

/** Why nothing can be done just now, or undefined when it can. */
export const Lock = createContext<string | undefined>(undefined)
export const Offline = createContext(false)
const Begin = createContext<(deed: Deed) => void>(() => undefined)

interface ActionProps extends Deed {
  primary?: boolean
  /** What it acts on, for those who hear the page. */
  about?: string
  count?: number
  /** It cannot be done now, and keeps its place. */
  isOff?: boolean
}

export function Action({ primary, about, count, isOff, ...deed }: ActionProps) {
  const lock = useContext(Lock)
  const begin = useContext(Begin)
  return (
    <button
      type="button"
      class={primary ? 'primary' : deed.grave ? 'grave' : undefined}
      aria-label={about && `${deed.label}: ${about}`}
      aria-haspopup={deed.confirm && 'dialog'}
      disabled={lock !== undefined || isOff}
      title={lock}
      // The second tap of a double one was meant for whatever was there at the first.
      onClick={({ detail }) => detail < 2 && begin(deed)}
    >
      {deed.label}
      {count ? <span class="pill">{count}</span> : null}
    </button>
  )
}

/** A browser takes a field of spaces for one that is filled. */
function isFilledIn(form: HTMLFormElement): boolean {
  for (const field of form.querySelectorAll<HTMLInputElement>('[required]')) field.value = field.value.trim()
  return form.reportValidity()
}

function Confirmation({ deed, onEnd }: { deed: Deed; onEnd(message?: string): void }) {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({})
  useLayoutEffect(() => dialog.current?.showModal(), [])
  // What it asks about is no longer on screen.
  useEffect(() => {
    const close = () => state.busy || dialog.current?.close()
    addEventListener('hashchange', close)
    return () => removeEventListener('hashchange', close)
  }, [state.busy])
  const submit = (form: HTMLFormElement) => {
    if (!isFilledIn(form)) return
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
            {state.busy ? 'Working…' : (deed.confirm?.verb ?? deed.label)}
          </button>
        </div>
      </form>
    </dialog>
  )
}

/** Holds the dialog and the outcome above the views, as a deed's own events often remove its button. */
export function Deeds({ children, onDone }: { children: ComponentChildren; onDone(): void }) {
  const [asking, setAsking] = useState<Deed>()
  const [outcome, setOutcome] = useState<{ message: string; tone: Tone }>()
  // A failure stays until it is dismissed. A success goes once the person has moved on.
  useEffect(() => {
    if (outcome?.tone !== 'good') return
    const dismiss = () => setOutcome(undefined)
    const timer = setTimeout(dismiss, outcomeMs)
    const main = document.querySelector('main')
    main?.addEventListener('pointerdown', dismiss)
    return () => {
      clearTimeout(timer)
      main?.removeEventListener('pointerdown', dismiss)
    }
  }, [outcome])
  const begin = (given: Deed) => {
    const deed = { ...given, run: (form: FormData) => given.run(form).finally(onDone) }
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
              <Words text={localTimes(outcome.message)} />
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
