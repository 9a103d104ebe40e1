import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname } from 'node:path'
import type { Blocked } from '../../events/sandbox.js'
import { limits } from '../../limits.js'

/** Linux tells of attempts, and these either succeed or are made in passing by a tool that does not mind. */
const unremarkable =
  /^\/(dev|proc|sys)(\/|$)|\/(__pycache__|go\/telemetry|cc-socks-\d+|dist\/cli\/cache)(\/|$)|\/\.claude$/

/** The least that would have to be writable. To make a file, that is its folder, but never the whole home folder. */
function toAllow(path: string, isFolder: boolean): string {
  const parent = dirname(path)
  if (!existsSync(parent)) return toAllow(parent, true)
  return isFolder || existsSync(path) || parent === homedir() ? path : parent
}

/** Adds what one of the runtime's reports names, and says whether that is new. Nothing in `home` can be allowed. */
export function noteDenial(blocked: Blocked, report: string, home: string): boolean {
  const [, operation = '', target = ''] = /deny(?:\(\d+\))? (\S+) (.*)$/.exec(report) ?? []
  const add = (items: string[], item: string): boolean =>
    items.length < limits.sandboxDenials && !items.includes(item) && items.push(item.slice(0, 200)) > 0
  if (operation === 'network-outbound')
    return !target.startsWith('/') && add(blocked.network, target.replace(/(:443|:80)?( \(.*)?$/, ''))
  if (!target.startsWith('/') || /^(file-read|mach)|utime/.test(operation) || unremarkable.test(target)) return false
  if (`${target}/`.startsWith(`${home}/`) || (operation.startsWith('mkdir') && existsSync(target))) return false
  return add(blocked.write, toAllow(target, operation.startsWith('mkdir')))
}
