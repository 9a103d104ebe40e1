import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Blocked } from '../../events/sandbox.js'
import { limits } from '../../limits.js'

/** Linux tells of attempts, and these either succeed or are made in passing by a tool that does not mind. */
const unremarkable = /^\/(dev|proc|sys)(\/|$)|\/(__pycache__|go\/telemetry)(\/|$)/

/** Only what exists can be opened to the sandbox. */
const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)))

/** Adds what one of the runtime's reports names, and says whether that is new. Nothing in `home` can be allowed. */
export function noteDenial(blocked: Blocked, report: string, home: string): boolean {
  const [, operation = '', target = ''] = /deny(?:\(\d+\))? (\S+) (.*)$/.exec(report) ?? []
  const add = (items: string[], item: string): boolean =>
    items.length < limits.sandboxDenials && !items.includes(item) && items.push(item.slice(0, 200)) > 0
  if (operation === 'network-outbound')
    return !target.startsWith('/') && add(blocked.network, target.replace(/(:443|:80)?( \(.*)?$/, ''))
  if (!target.startsWith('/') || /^file-read|^mach/.test(operation) || unremarkable.test(target)) return false
  if (`${target}/`.startsWith(`${home}/`) || (operation.startsWith('mkdir') && existsSync(target))) return false
  return add(blocked.write, nearestExisting(target))
}
