import { Help } from 'commander'
import { openMindReader } from '../adapters/mind/reader.js'
import { findMindRoot } from '../adapters/mind/root.js'
import type { Audience, CommandSpec } from './command.js'

/** Whether the environment, or the Mind around the working folder, names a PostgreSQL store. */
export async function isStoreNamed(): Promise<boolean> {
  if (process.env.SHIFTLEDGER_STORE) return true
  try {
    const root = await findMindRoot('.')
    return root !== undefined && (await openMindReader(root, null).config()).store !== undefined
  } catch {
    // Help is most needed when the configuration does not read.
    return false
  }
}

export const commonOptions: Record<string, string> = {
  '--json': 'print one JSON value, on failure too',
  '--home <dir>': 'where ledgers and worktrees are kept',
  '--mind <dir>': 'the repo of tasks and briefs, if not the one you are in',
  '--config <file>': "a configuration in place of the Mind's shiftledger.yaml",
}

export const audiences: Audience[] = ['Set up', 'Run a shift', 'Review', 'Audit', 'Automate', 'Workers']

/** The words that name a command, less its arguments. */
export function wordsOf({ usage }: CommandSpec): string[] {
  return usage.split(' ').filter((word) => /^\w/.test(word))
}

const screenColumns = 80
const margin = ' '.repeat(13)

/** One screen of 24 by 80: for each kind of user, the commands and one example. */
export function overview(catalog: CommandSpec[]): string {
  const groups = audiences.flatMap((audience) => {
    const specs = catalog.filter((spec) => spec.audience === audience && !spec.internal && !spec.unlisted)
    const names = new Set(specs.flatMap((spec) => wordsOf(spec).slice(0, 1)))
    const list = new Help().boxWrap([...names].join(', '), screenColumns - margin.length)
    const lines = [...list.split('\n'), `$ shiftledger ${specs[0]?.example}`]
    return lines.map((line, index) => (index === 0 ? audience.padEnd(margin.length) : margin) + line)
  })
  return [
    "Hand coding agents a night's work under hard caps, on a ledger anyone can audit.",
    '',
    ...groups,
    '',
    `Every command takes ${Object.keys(commonOptions).join(', ')}.`,
    '`shiftledger COMMAND --help` explains one, with an example.',
    '',
  ].join('\n')
}
