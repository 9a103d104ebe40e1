import { relative } from 'node:path'
import { type Scaffold, scaffoldMind } from '../../adapters/scaffold.js'
import { registerMind } from '../../commands/registry.js'
import { printable } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import type { Handler } from '../command.js'
import { textOption } from '../options.js'

export const handler: Handler = async (call) => {
  const config = textOption(call, 'config')
  const made = await scaffoldMind(call.args[0] ?? textOption(call, 'mind'), config ?? null)
  await registerMind(await call.ports(), made.root, config === undefined ? null : made.configFile)
  const paragraphs = [whatWasMade(made), whatGetsPublished(made), nextSteps(made)]
  return { json: { ok: true, ...made }, text: printable(paragraphs.map((lines) => lines.join('\n')).join('\n\n')) }
}

function whatWasMade({
  root,
  configFile,
  createdRepo,
  createdConfig,
  agent,
  otherAgents,
  repo,
  noSandbox,
}: Scaffold): string[] {
  const mind = `${root} is a Mind${createdRepo ? ', in a new git repo' : ''}: tasks go in draft/, briefs in batches/.`
  if (!createdConfig) return [mind, `Kept ${configFile} as it is.`]
  const command = (words: string[] | undefined) => words?.join(' ') ?? 'none found'
  return [
    mind,
    `Wrote ${configFile}:`,
    `  worker  ${agent ?? 'claude, though no agent is on your PATH. Install one, or give a command.'}`,
    ...(otherAgents.length > 0 ? [`  also    ${otherAgents.join(', ')}: uncomment one there to use it`] : []),
    ...(repo
      ? [
          `  repo    ${repo.path === '.' ? 'this one' : repo.path} (forge: ${repo.forge})`,
          `  setup   ${command(repo.setup)}`,
          `  check   ${command(repo.check)}`,
        ]
      : ['  repos   none yet. Add them there, or keep them beside the Mind.']),
    `  sandbox ${noSandbox ? `off. ${noSandbox} Then add \`sandbox: on\`.` : 'on'}`,
  ]
}

function whatGetsPublished({ remote }: Scaffold): string[] {
  const where =
    remote === null ? 'committed here, and pushed once it has a remote' : `committed and pushed to ${remote}`
  return [
    `Ledgers get published to this repo: each shift's ledger and digest are ${where}.`,
    'They hold the tasks and what workers report, so whoever can read the repo can read those.',
  ]
}

function nextSteps({ root, createdRepo }: Scaffold): string[] {
  const folder = relative(process.cwd(), root)
  const steps = [
    ...(folder === '' ? [] : [`cd ${shellWord(folder)}`]),
    ...(createdRepo ? ['git add . && git commit -m "Start a Mind"'] : []),
    'shiftledger task new "Fix the parser" --type bug',
    'shiftledger brief new --task fix_the_parser',
  ]
  return ['Next:', ...steps.map((step) => `  ${step}`)]
}
