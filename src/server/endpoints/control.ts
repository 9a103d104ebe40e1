import type { ShiftRef } from '../../commands/shift/context.js'
import { resume } from '../../commands/shift/resume.js'
import { describeKill, stop } from '../../commands/shift/stop.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import { routes } from '../routes.js'
import { scheduleOf } from '../schedule.js'
import type { Service } from '../service.js'
import { contextIn } from '../sources.js'

/** A shift that has opened, or else a brief that has yet to. */
async function refOf({ ports, sources, subject }: Service, slot: string): Promise<ShiftRef> {
  async function upcoming(error: unknown): Promise<ShiftRef> {
    const ref = subject && (await scheduleOf(ports, subject)).upcoming.find((it) => it.slot === slot)
    return ref ?? Promise.reject(error)
  }
  return sources.find(slot).then((source) => contextIn(source).claim, upcoming)
}

/** Neither waits for the driver: a STOP must not queue behind a slow tick. */
export const controlEndpoints: Endpoint[] = [
  endpoint(routes.stop, async (service, { params: { slot }, body: { kill = false } }) => {
    const stopped = await stop(service.ports, await refOf(service, slot), kill)
    const message = `Stopped ${slot}: nothing more starts or merges.\n${kill ? describeKill(stopped) : 'Workers that are running go on.'}`
    return { ok: true, slot, state: 'stopped', ...stopped, message } as const
  }),
  endpoint(routes.resume, async (service, { params: { slot } }) => {
    const resumed = await resume(service.ports, await refOf(service, slot))
    const message = resumed ? `Resumed ${slot}.` : `Nothing to lift: ${slot} is not stopped.`
    return { ok: true, slot, resumed, message } as const
  }),
]
