import { commandsPage } from './commands-page.js'
import { configPage } from './config-page.js'
import { eventsPage } from './events-page.js'
import { ledgerSchema } from './ledger-schema.js'
import { limitsPage } from './limits-page.js'
import { refusalsPage } from './refusals-page.js'

/** Each file that `npm run generate` writes, and the function that gives its text. A test fails when one drifts. */
export const outputs: Record<string, () => string | Promise<string>> = {
  'ledger/schema.json': ledgerSchema,
  'docs/reference/events.md': eventsPage,
  'docs/reference/configuration.md': configPage,
  'docs/reference/limits.md': limitsPage,
  'docs/reference/refusals.md': refusalsPage,
  'docs/reference/commands.md': commandsPage,
}
