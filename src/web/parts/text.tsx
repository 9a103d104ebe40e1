import type { ComponentChildren } from 'preact'
import { printable } from '../../text/printable.js'

/** Anyone's words, as text. Only backticked spans are set apart. */
export function Words({ text }: { text: string }) {
  const parts = printable(text).split(/`([^`\n]+)`/)
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>
}

/** A program's output. It scrolls, so it is in the tab order. */
export function Output({ text, label }: { text: string; label: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has no other way to scroll it
    <section class="output" aria-label={label} tabIndex={0}>
      <pre>{printable(text).trimEnd()}</pre>
    </section>
  )
}

/** An address that came from a ledger is followed only if it is a web page's. */
export function OutsideLink({ url, text }: { url: string; text: ComponentChildren }) {
  if (!/^https?:\/\//i.test(url)) return <span>{text}</span>
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {text}
    </a>
  )
}
