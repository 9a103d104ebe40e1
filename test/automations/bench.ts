// A workshop with no brief, whose Mind is registered, and whose notifications land in a file.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { grantApproval, propose } from '../../src/automations/commands/approve.js'
import { findAutomation } from '../../src/automations/commands/manifests.js'
import { openPorts } from '../../src/commands/real-ports.js'
import { registerMind } from '../../src/commands/registry.js'
import { hour, minute } from '../../src/limits.js'
import { openJournal } from '../../src/store/journal.js'
import { openLog } from '../../src/store/open.js'
import { writeFiles } from '../support/git.js'
import { workshop } from '../support/workshop.js'

const linesOf = (file) =>
  existsSync(file)
    ? readFileSync(file, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : []

/** Goes on once `open(SLUG)` is called. */
export const waits = 'while [ ! -e "$GATES/$SHIFTLEDGER_AUTOMATION" ]; do [ -d "$GATES" ] || exit 1; sleep 0.05; done'

const manifestText = (front = '', body = 'Do it.') => `---\n${front}\n---\n\n## Prompt\n\n${body}\n`

export async function bench({ withBrief = false, ...options } = {}) {
  const notify = [{ command: ['sh', '-c', 'cat >> ../notices'] }]
  const shop = workshop({ worker: 'echo "All is well. Really."', ...options, config: { notify, ...options.config } })
  if (!withBrief) rmSync(join(shop.mind, 'batches/night.md'))
  const ledger = join(shop.home, 'ledger.jsonl')
  const homeData = (type) =>
    linesOf(ledger)
      .filter((event) => !type || event.type === type)
      .map(({ data }) => data)
  const register = async (mind) => {
    const ports = openPorts(shop.home, console.warn)
    await registerMind(ports, mind, null).finally(ports.close)
  }
  const write = (slug, front, body) => writeFiles(shop.mind, { [`automations/${slug}.md`]: manifestText(front, body) })
  await register(shop.mind)
  return {
    ...shop,
    register,
    homeData,
    notices: () => linesOf(join(shop.root, 'notices')),
    read: (path) => readFileSync(join(shop.mind, path), 'utf8'),
    write,
    create: (slug, ...flags) => shop.json('automation', 'create', slug, '--prompt', 'Do it.', ...flags),
    /** A daily automation that was approved ten hours ago, and whose one fire since came this many minutes ago. */
    async makeDue(slug, minutesAgo, front = '') {
      const due = new Date(Date.now() - minutesAgo * minute)
      write(slug, `${front}\nschedule: { cron: "${due.getUTCMinutes()} ${due.getUTCHours()} * * *", timezone: UTC }`)
      const ports = openPorts(shop.home, console.warn)
      const proposal = await propose(ports, await findAutomation(ports, ports.mind(shop.mind, null), slug))
      const log = openLog(ledger, { now: () => Date.now() - 10 * hour })
      await grantApproval({ ...ports, journal: (_ledger, projection) => openJournal(log, projection) }, proposal)
      await Promise.all([ports.close(), log.close()])
    },
    async homeUntil(type, count = 1) {
      await expect.poll(() => homeData(type).length, { message: `waiting for ${type}` }).toBeGreaterThanOrEqual(count)
      return homeData(type)
    },
  }
}
