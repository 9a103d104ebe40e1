import type { ComponentChildren } from 'preact'

export function Fields({ children }: { children: ComponentChildren }) {
  return <dl class="fields">{children}</dl>
}

export function Field({ name, children }: { name: string; children?: ComponentChildren }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children || <span class="faint">not stated</span>}</dd>
    </div>
  )
}
