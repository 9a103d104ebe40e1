import { join, resolve } from 'node:path'
import { selfCommand } from '../../adapters/installation.js'
import { findRepoRoot, requireMindRoot } from '../../adapters/mind/root.js'
import type { Handler } from '../../cli/command.js'
import { requirePerson } from '../../cli/dialogue.js'
import { pathOption, textOption } from '../../cli/options.js'
import { printable } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { installHook } from '../adapters/editor-settings.js'
import { sessionStart } from './session-start.js'

export const sessionStartHandler: Handler = async (call) => ({
  json: (await sessionStart(call.options)) ? undefined : {},
  text: '',
})

const reports = {
  added: 'Added the session-start hook to',
  updated: 'Brought the session-start hook up to date in',
  unchanged: 'The session-start hook is already in',
}

export const hookInstallHandler: Handler = async (call) => {
  requirePerson('install a hook')
  const file = resolve(call.args[0] ?? join((await findRepoRoot('.')) ?? '.', '.claude', 'settings.local.json'))
  const [mind, config] = [textOption(call, 'mind'), pathOption(call, 'config')]
  // An editor has neither the shell's PATH nor its variables.
  const words = [
    ...[...selfCommand, 'hook', 'session-start', '--home', (await call.ports()).home.path],
    ...(mind === undefined ? [] : ['--mind', await requireMindRoot(mind)]),
    ...(config === undefined ? [] : ['--config', config]),
  ]
  const command = words.map(shellWord).join(' ')
  const outcome = await installHook(file, command)
  return { json: { ok: true, outcome, file, command }, text: printable(`${reports[outcome]} ${file}.`) }
}
