import { onTestFinished } from 'vitest'
import { scratch } from '../support/scratch.js'
import { clientOf } from './client.js'
import { stage } from './staged.js'

/** A service in this process, over a story's events. */
export async function staged(events, { root = scratch(), slowClientMs } = {}) {
  const service = await stage(root, events, slowClientMs)
  onTestFinished(service.end)
  return { ...service, ...clientOf(service, 'slot'), root }
}
