import type { Ports } from '../commands/ports.js'
import type { Driver } from './driver.js'
import type { Access } from './guards.js'
import type { Metrics } from './metrics.js'
import type { MindSubject, Sources } from './sources.js'

/** What an endpoint has to work with. */
export interface Service {
  ports: Ports
  sources: Sources
  /** Undefined when a single ledger is served. */
  subject: MindSubject | undefined
  /** Undefined when the service is read-only, and then no `post` reaches an endpoint. */
  driver: Pick<Driver, 'held' | 'between'> | undefined
  access: Access
  metrics: Metrics
  /** Aborts when the service shuts down. */
  closing: AbortSignal
}
