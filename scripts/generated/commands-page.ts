import { markdownTable } from 'markdown-table'
import { catalog } from '../../src/cli/catalog/index.js'
import type { CommandSpec } from '../../src/cli/command.js'
import { audiences, commonOptions } from '../../src/cli/help.js'

const code = (text: string): string => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``)
const table = (rows: string[][]): string =>
  markdownTable(
    rows.map((row) => row.map((cell) => cell.replaceAll('|', '\\|'))),
    { alignDelimiters: false },
  )

function rowOf({ usage, alias, summary, options = {}, example }: CommandSpec): string[] {
  const flags = Object.entries(options).map(([flag, meaning]) => `<br>${code(flag)}: ${meaning}`)
  return [code(usage) + (alias ? `, or ${code(alias)}` : ''), summary + flags.join(''), code(example)]
}

export function commandsPage(): string {
  const sections = audiences.map((audience) => {
    const specs = catalog.filter((spec) => spec.audience === audience && !spec.internal)
    return `## ${audience}\n\n${table([['Command', 'What it does', 'Example'], ...specs.map(rowOf)])}`
  })
  return `# Commands

<!-- Written by \`npm run generate\` from src/cli/catalog. -->

A \`shift\` is a brief's path or a slot. Left out, it is the Mind's open shift, else its latest; for \`run\`, \`tick\`,
\`plan\` and \`brief check\`, the brief that is due next. \`status\`, \`digest\`, \`serve\`, \`audit\`, \`verify\`, \`explain\`,
\`log\` and \`replay\` also take a ledger file. A shift keeps the configuration that it opened with, and says so if
\`--config\` names another. A flag shown with \`,...\` takes a list with commas between, and may be repeated.

The exit status is 0 when all is well (a stopped, idle or busy tick too), 1 when something was refused or failed, and 2
for wrong usage. Progress and warnings go to standard error. Every command takes these:

${table([['Flag', 'Meaning'], ...Object.entries(commonOptions).map(([flag, meaning]) => [code(flag), meaning])])}

A failure's JSON is \`{"ok": false, "code", "error"}\`. The home is \`--home\`, else \`$SHIFTLEDGER_HOME\`, else
\`$PYAUTO_ORCHESTRATOR_HOME\`, else \`shiftledger\` in the XDG state folder. \`SHIFTLEDGER_DEBUG=1\` adds stack traces.

${sections.join('\n\n')}
`
}
