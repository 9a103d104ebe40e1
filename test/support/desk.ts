// A workshop whose attention commands run in this process, which is far cheaper than starting the executable.
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { claimBriefing } from '../../src/attention/commands/briefing.js'
import { addItem } from '../../src/attention/commands/inbox.js'
import { openPorts } from '../../src/commands/real-ports.js'
import { writeFiles } from './git.js'
import { workshop } from './workshop.js'

export function deskShop(attention = {}, options = {}) {
  const shop = workshop({ ...options, config: { attention } })
  const warnings = []
  const ports = openPorts(shop.home, (message) => warnings.push(message))
  const mind = ports.mind(realpathSync(shop.mind), null)
  const ledger = join(shop.home, 'ledger.jsonl')
  onTestFinished(() => ports.close())
  return {
    ...shop,
    ports,
    warnings,
    reader: mind,
    write: (files) => writeFiles(shop.mind, files),
    scene: async () => ({ ports, mind, settings: (await mind.config()).attention }),
    brief: (force = true) => claimBriefing(ports, { root: mind.root, config: null, force, trusted: true }),
    async add(...texts) {
      for (const text of texts) await addItem(ports, mind, text)
    },
    /** The home ledger's events, of one type or of all. */
    atHome: (type) =>
      (existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n').slice(0, -1) : [])
        .map((line) => JSON.parse(line))
        .filter((event) => !type || event.type === type),
  }
}

export const manifest = (title, front = '', body = 'List the outdated packages.') =>
  `---\ntitle: ${title}\n${front}\n---\n\n## Prompt\n\n${body}\n`
