import type { Blocked } from '../../events/sandbox.js'
import { plural } from '../../text/wording.js'
import type { Lease } from '../shift/state.js'

const listItem = (item: string): string => (/^[\w/][\w./:@+-]*\w$/.test(item) ? item : JSON.stringify(item))

/** What the sandbox refused, with the line of shiftledger.yaml that would allow it. Undefined if nothing was. */
export function describeBlocked(blocked: Blocked | undefined): string | undefined {
  const kinds = Object.entries(blocked ?? {}).filter(([, items]) => items.length > 0)
  if (kinds.length === 0) return undefined
  const what = kinds.map(([key]) => (key === 'network' ? 'a host' : 'a write')).join(' and ')
  const keys = kinds.map(([key, items]) => `${key}: [${items.map(listItem).join(', ')}]`)
  return `was denied ${what} by the sandbox. To allow that, add to shiftledger.yaml: sandbox: { ${keys.join(', ')} }`
}

/** Which leases ran without the sandbox. Undefined if none did. */
export function describeUnconfined(leases: Pick<Lease, 'task' | 'confined'>[]): string | undefined {
  const bare = leases.filter(({ confined }) => confined === false)
  if (bare.length === 0) return undefined
  if (!leases.some(({ confined }) => confined))
    return 'Everything ran without a sandbox, with your keys and files in reach. `sandbox: on` confines it'
  return `${plural(bare.length, 'run')} had no sandbox, for ${[...new Set(bare.map(({ task }) => task))].join(', ')}`
}
