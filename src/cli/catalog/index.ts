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
]
