import type * as z from 'zod'
import type { Config } from '../../documents/config.js'
import type { Delivery } from '../../events/shift/orchestrator.js'

export interface Notice {
  title: string
  text: string
  /** A push or a failure, which should sound different from good news. */
  urgent: boolean
  /** A URL to open on a click. */
  link?: string
}

export interface Notifier<Channel = Record<string, unknown>> {
  settings: { [Key in keyof Channel]-?: z.ZodType<Channel[Key]> }
  /** Throws when the notice was not delivered. `folder` is the configuration's. */
  send(channel: Channel, notice: Notice, folder: string): Promise<void>
}

/** Tries every configured channel once. It never throws. */
export type Notify = (config: Config, notice: Notice) => Promise<Delivery[]>
