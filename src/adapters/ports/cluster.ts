import type { Config } from '../../documents/config.js'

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
