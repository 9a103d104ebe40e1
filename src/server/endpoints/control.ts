import type { ShiftRef } from '../../commands/handle.js'
import { resume } from '../../commands/shift/resume.js'
import { describeKill, stop } from '../../commands/shift/stop.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import { outlookOf } from '../outlook.js'
import { routes } from '../routes.js'
import type { Service } from '../service.js'
import { handleIn } from '../sources.js'

/** A shift that has opened, or else a brief that has yet to. */
async function refOf({ world, sources, subject }: Service, slot: string): Promise<ShiftRef> {
  async function upcoming(error: unknown): Promise<ShiftRef> {
    const ref = subject && (await outlookOf(world, subject)).upcoming.find((it) => it.slot === slot)
    return ref ?? Promise.reject(error)
  }
  return sources.find(slot).then((source) => handleIn(source).claim, upcoming)
}

/** Neither waits for the driver: a STOP must not queue behind a slow tick. */
export const controlEndpoints: Endpoint[] = [
  endpoint(routes.stop, async (service, { params: { slot }, body: { kill = false } }) => {
    const stopped = await stop(service.world, await refOf(service, slot), kill)
    const message = `Stopped ${slot}: nothing more starts or merges.\n${kill ? describeKill(stopped) : 'Workers that are running go on.'}`
    return { ok: true, slot, state: 'stopped', ...stopped, message } as const
  }),
  endpoint(routes.resume, async (service, { params: { slot } }) => {
    const resumed = await resume(service.world, await refOf(service, slot))
    const message = resumed ? `Resumed ${slot}.` : `Nothing to lift: ${slot} is not stopped.`
    return { ok: true, slot, resumed, message } as const
  }),
]
