import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { grouped } from '../../text/wording.js'
import { useId } from './use-id.js'

interface PanelProps {
  title: string
  count?: number
  aside?: ComponentChildren
  children: ComponentChildren
}

export function Panel({ title, count, aside, children }: PanelProps) {
  const id = useId()
  return (
    <section class="panel" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {count ? <span class="count">{grouped(count)}</span> : null}
        {aside && <div class="aside">{aside}</div>}
      </header>
      {children}
    </section>
  )
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>
}

/** Its content is built, and so fetched, only while it is open. */
export function Fold({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }) {
  const [open, setOpen] = useState(false)
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  )
}
