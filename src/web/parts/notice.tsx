import type { ComponentChildren } from 'preact'
import { localTimes } from '../format.js'
import type { Tone } from './badge.js'
import { Words } from './text.js'

interface NoticeProps {
  tone: Tone
  text: string
  role?: 'alert' | 'status'
  /** What can be done about it. */
  children?: ComponentChildren
}

export function Notice({ tone, text, role, children }: NoticeProps) {
  return (
    <p class={`notice ${tone}`} role={role}>
      <span>
        <Words text={text} />
      </span>
      {children}
    </p>
  )
}

export function Problem({ error, again }: { error: Error; again?: () => void }) {
  return (
    <Notice tone="bad" role="alert" text={localTimes(error.message)}>
      {again && (
        <button type="button" onClick={again}>
          Try again
        </button>
      )}
    </Notice>
  )
}
