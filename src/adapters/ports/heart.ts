import type { Config } from '../../documents/config.js'
import type { HeartReading } from '../../events/shift/changes.js'

/** Runs the configured Heart command. It never throws: what fails is `UNREADABLE`. */
export type ReadHeart = (config: Config) => Promise<HeartReading>
