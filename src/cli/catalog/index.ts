import { attention } from '../../attention/cli/catalog.js'
import { automations } from '../../automations/cli/catalog.js'
import type { CommandSpec } from '../command.js'
import { auditing } from './auditing.js'
import { reviewing } from './reviewing.js'
import { service, stores } from './service.js'
import { setUp } from './set-up.js'
import { shifts, watcher, workers } from './shifts.js'

/** Every command. The first of each audience gives `--help` its example. */
export const catalog: CommandSpec[] = [
  ...setUp,
  ...reviewing,
  ...watcher,
  ...shifts,
  ...automations,
  ...service,
  ...auditing,
  ...stores,
  ...attention,
  ...workers,
  {
    usage: 'completion <shell>',
    summary: 'Print the script that completes commands, flags, tasks and shifts in bash, zsh or fish.',
    audience: 'Set up',
    example: 'completion bash >> ~/.bashrc',
    load: () => import('../handlers/completion.js'),
  },
  {
    usage: 'complete <words...>',
    summary: 'Print what the last word of a command line could become.',
    audience: 'Set up',
    example: 'complete -- shiftledger mer',
    internal: true,
    load: async () => ({ handler: (await import('../handlers/completion.js')).completeHandler(catalog) }),
  },
]
