import { createHmac, randomBytes } from 'node:crypto'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { hasCode } from '../../failure.js'
import { limits } from '../../limits.js'
import { readOrEmpty } from '../files.js'
import { makeFolder } from './folders.js'

/** How a running `serve` is known to the supervisors of its home. */
interface ServiceFolder {
  tokenOf(slot: string, lease: string): string
  post(url: string): Promise<void>
  withdraw(): Promise<void>
}

/** Secrets of this shape are masked wherever a worker prints them. */
const tokenPrefix = 'slt_'

export function newToken(): string {
  return tokenPrefix + randomBytes(32).toString('base64url')
}

/** Derived and not stored, so that a lease's token outlives a restart of the service and opens nothing else. */
function leaseToken(key: string, slot: string, lease: string): string {
  return tokenPrefix + createHmac('sha256', key).update(`${slot}/${lease}`).digest('base64url')
}

/** Deriving a token costs as much as parsing a report. Any caller can name a lease, so only so many are kept. */
function tokensUnder(key: string): ServiceFolder['tokenOf'] {
  const kept = new Map<string, string>()
  return (slot, lease) => {
    if (kept.size > limits.connections) kept.clear()
    const token = kept.get(`${slot}/${lease}`) ?? leaseToken(key, slot, lease)
    kept.set(`${slot}/${lease}`, token)
    return token
  }
}

function filesOf(home: string): Record<'folder' | 'key' | 'url', string> {
  const folder = join(home, '_service')
  return { folder, key: join(folder, 'key'), url: join(folder, 'url') }
}

export async function openServiceFolder(home: string): Promise<ServiceFolder> {
  const files = filesOf(home)
  await makeFolder(home, files.folder)
  const key = readOrEmpty(files.key) || newToken()
  await writeFileAtomic(files.key, key, { mode: 0o600 })
  let posted: string | undefined
  return {
    tokenOf: tokensUnder(key),
    async post(url) {
      posted = `${process.pid} ${url}`
      await writeFile(files.url, posted)
    },
    async withdraw() {
      if (readOrEmpty(files.url) === posted) await rm(files.url, { force: true })
    },
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'EPERM')) return false
    throw error
  }
}

/** What a lease's worker needs to report over HTTP. Empty unless this home is being served. */
export async function reportingEnv(home: string, env: Record<string, string>): Promise<Record<string, string>> {
  const { SHIFTLEDGER_SLOT: slot, SHIFTLEDGER_LEASE: lease } = env
  const files = filesOf(home)
  const [, pid, url] = /^(\d{1,9}) (\S+)$/.exec(readOrEmpty(files.url)) ?? []
  if (!slot || !lease || !url || !isRunning(Number(pid))) return {}
  return {
    SHIFTLEDGER_REPORT_URL: `${url}/api/shifts/${encodeURIComponent(slot)}/leases/${lease}/reports`,
    SHIFTLEDGER_REPORT_TOKEN: leaseToken(readOrEmpty(files.key), slot, lease),
  }
}
