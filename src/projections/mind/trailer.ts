import type { Head } from '../../events/values.js'
import { printable } from '../../text/printable.js'

/** The head of a slot's ledger that a commit holds. */
export interface Anchor extends Head {
  slot: string
}

/** A slot as a trailer spells it. Its spaces are kept; only what would end the line is not. */
export function trailerSlot(slot: string): string {
  return printable(slot).replaceAll('\n', '\ufffd')
}

export function trailerOf({ slot, seq, hash }: Anchor): string {
  return `Ledger-Head: ${trailerSlot(slot)} ${seq} ${hash}`
}

/** Only whole lines of the last paragraph count, so text that is quoted in a message anchors nothing. */
export function anchorsIn(message: string): Anchor[] {
  const [, ...paragraphs] = message.trimEnd().split('\n\n')
  return (paragraphs.at(-1)?.split('\n') ?? []).flatMap((line) => {
    const [, slot, seq, hash] = /^Ledger-Head: (.+) (\d{1,15}) ([0-9a-f]{64})$/s.exec(line) ?? []
    return slot && hash ? { slot, seq: Number(seq), hash } : []
  })
}
