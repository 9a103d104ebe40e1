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

/** The sandbox does not report this refusal, so it is known by how Node, Go, Python and Chromium word it. */
const socketRefused = /(listen|connect) EPERM|socket\b.{0,200}\n?.{0,200}operation not permitted/i

export function describeSocket(output: string): string | undefined {
  if (!socketRefused.test(output)) return undefined
  const mend = 'Use a port of localhost, `node --import tsx` in place of `tsx`, or else `sandbox: off`'
  return `was denied a Unix socket, which the sandbox never allows. ${mend}`
}

const denialPrefix = 'shiftledger: this command '

export const denialLine = (words: string): string => denialPrefix + words

/** The lines that lay a confined command's failure on the sandbox, which an excerpt of its output may leave out. */
export function denialsIn(output: string, excerpt: string): string[] {
  const socket = describeSocket(output)
  const said = output.split('\n').filter((line) => line.startsWith(denialPrefix) && !excerpt.includes(line))
  return [...said, ...(socket ? [denialLine(socket)] : [])]
}

/** Which leases ran without the sandbox. Undefined if none did. */
export function describeUnconfined(leases: Pick<Lease, 'task' | 'confined'>[]): string | undefined {
  const bare = leases.filter(({ confined }) => confined === false)
  if (bare.length === 0) return undefined
  if (!leases.some(({ confined }) => confined))
    return 'Everything ran without a sandbox, with your keys and files in reach. `sandbox: on` confines it'
  return `${plural(bare.length, 'run')} had no sandbox, for ${[...new Set(bare.map(({ task }) => task))].join(', ')}`
}
