import type * as z from 'zod'
import type { Config } from '../../documents/config.js'
import type { HeartReading } from '../../events/merge.js'
import type { Delivery } from '../../events/orchestrator.js'

export interface Clock {
  /** Milliseconds since the epoch. It may jump either way. */
  now(): number
  /** Resolves early, and never rejects, when the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>
}

/** Runs the configured Heart command. It never throws: what fails is `UNREADABLE`. */
export type ReadHeart = (config: Config) => Promise<HeartReading>

export interface ClusterJob {
  job: string
  state: string
  ended: boolean
  exitCode: string
  cpuHours: number
}

/** Slurm. A method that throws may or may not have had its effect. */
export interface Cluster {
  /** `script` is the batch script's text, or its path from `cwd`. The job's time limit keeps it within `cpuHours`. */
  submit(
    config: Config,
    packet: { name: string; script: string; cwd: string; partition: string; cpuHours: number },
  ): Promise<{ job: string } | { refused: string }>
  /** The job submitted under a name since a time; undefined when Slurm knows none. */
  find(config: Config, name: string, since: number): Promise<ClusterJob | undefined>
  cancel(config: Config, job: string): Promise<void>
}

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
