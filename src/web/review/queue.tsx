import { useEffect, useRef } from 'preact/hooks'
import { needsDecision, type QueueItem } from '../../rules/review/queue.js'
import { capital } from '../../text/wording.js'
import { hrefOf } from '../address.js'
import { localTimes } from '../format.js'
import { Badge, StandingBadge } from '../parts/badge.js'
import { Words } from '../parts/text.js'

export interface Entry extends QueueItem {
  href: string
  /** It has left the queue since this page was opened. */
  isSettled: boolean
}

export function itemHref({ slot, kind, id }: Pick<QueueItem, 'slot' | 'kind' | 'id'>): string {
  return hrefOf('review', slot, kind, id)
}

/** The queue as it was first shown. What is decided keeps its place and what is new goes last, so no row moves. */
export function useEntries(items: QueueItem[]): Entry[] {
  const { current: seen } = useRef(new Map<string, Entry>())
  for (const entry of seen.values()) entry.isSettled = true
  for (const item of items) seen.set(itemHref(item), { ...item, href: itemHref(item), isSettled: false })
  return [...seen.values()]
}

/** `j` and `k` go down and up the queue. */
export function useQueueKeys(entries: Entry[], chosen: string | undefined): void {
  useEffect(() => {
    const onKey = ({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent) => {
      if (ctrlKey || metaKey || altKey || (target as Element).closest('input, textarea, select, dialog')) return
      const step = { j: 1, k: -1 }[key]
      const entry = step && entries[entries.findIndex(({ href }) => href === chosen) + step]
      if (entry) location.hash = entry.href
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  })
}

function Row({ entry, isChosen, namesShift }: { entry: Entry; isChosen: boolean; namesShift: boolean }) {
  const { href, kind, id, slot, title, what, standing, returned, isSettled } = entry
  const word = standing ? <StandingBadge standing={standing} /> : <Badge word={kind} />
  return (
    <li>
      <a href={href} class={isSettled ? 'settled' : undefined} aria-current={isChosen ? 'true' : undefined}>
        <b class="brief">{title || id}</b>
        <span class="tags">
          {isSettled ? <Badge word="✓ decided" /> : word}
          {returned && <Badge word="came back" tone="busy" />}
          {namesShift && <span class="faint clip">{slot}</span>}
        </span>
        <span class="soft brief">
          <Words text={standing === 'asks you' ? what : capital(localTimes(what))} />
        </span>
      </a>
    </li>
  )
}

export function Queue({ entries, chosen }: { entries: Entry[]; chosen: string | undefined }) {
  const namesShift = new Set(entries.map(({ slot }) => slot)).size > 1
  const groups = Object.entries({
    'Needs you': entries.filter(needsDecision),
    'Worth a look': entries.filter((entry) => !needsDecision(entry)),
  })
  return (
    <nav class="queue" aria-label="Queue">
      {groups.map(
        ([name, some]) =>
          some.length > 0 && (
            <section key={name} aria-label={name}>
              <h3>{name}</h3>
              <ul class="panel">
                {some.map((entry) => (
                  <Row key={entry.href} entry={entry} isChosen={entry.href === chosen} namesShift={namesShift} />
                ))}
              </ul>
            </section>
          ),
      )}
      <p class="keys faint">
        <kbd>j</kbd> <kbd>k</kbd> next and previous
      </p>
    </nav>
  )
}
