import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { grouped } from '../../text/wording.js'

/** The first `step` items, and a button for more: no list makes the document large unasked. */
export function useSome<Item>(items: Item[], step: number): [Item[], ComponentChildren] {
  const [shown, setShown] = useState(step)
  const left = items.length - shown
  const more = left > 0 && (
    <button type="button" class="more" onClick={() => setShown(shown * 4)}>
      Show more ({grouped(left)} left)
    </button>
  )
  return [items.slice(0, shown), more]
}
