import { commandsPage } from './commands-page.js'
import { configPage } from './config-page.js'
import { eventsPage } from './events-page.js'
import { ledgerSchema } from './ledger-schema.js'
import { limitsPage } from './limits-page.js'
import { mergeRefusalsPage, refusalsPage } from './refusals-page.js'

/** Each file that `npm run generate` writes, and the function that gives its text. A test fails when one drifts. */
export const outputs: Record<string, () => string | Promise<string>> = {
  'ledger/schema.json': ledgerSchema,
  'docs/events.md': eventsPage,
  'docs/configuration.md': configPage,
  'docs/limits.md': limitsPage,
  'docs/rules.md': mergeRefusalsPage,
  'docs/refusals.md': refusalsPage,
  'docs/commands.md': commandsPage,
}
