import type { CommandSpec } from '../command.js'
import { attention } from './attention.js'
import { auditing } from './auditing.js'
import { automations } from './automations.js'
import { reviewing } from './reviewing.js'
import { service } from './service.js'
import { setUp } from './set-up.js'
import { shifts } from './shifts.js'
import { stores } from './stores.js'
import { watcher } from './watcher.js'
import { workers } from './workers.js'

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
