import type { Mind } from '../adapters/ports/mind.js'
import type { Ports } from '../commands/ports.js'
import { Failure } from '../failure.js'
import type { Driver } from './driver.js'
import { type Access, refuseWrite } from './guards.js'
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

export function subjectOf({ subject }: Service): MindSubject {
  if (subject) return subject
  throw new Failure('no-mind', 'This service has one ledger and no Mind. Start `shiftledger serve` in the Mind.')
}

export function mindOf(service: Service): Mind {
  const { mind, config } = subjectOf(service)
  return service.ports.mind(mind, config)
}

export function betweenTicks<Result>({ driver }: Service, act: () => Promise<Result>): Promise<Result> {
  return (driver ?? refuseWrite()).between(act)
}
