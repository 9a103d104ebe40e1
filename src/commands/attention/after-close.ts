import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import type { Handle } from '../handle.js'
import { reflectOnShift } from './post-work.js'

/** The post-work phase of a shift that has just closed. It never throws: what it misses, the idle chain finds. */
export async function afterClose(handle: Handle, config: Config): Promise<void> {
  try {
    await reflectOnShift(handle, config)
  } catch (error) {
    handle.world.warn(`The shift is closed, but its sessions were not reflected: ${messageOf(error)}`)
  }
}
