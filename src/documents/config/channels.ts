import * as z from 'zod'
import { alternatives } from '../spelling.js'
import type { Kinds } from './kinds.js'
import { isMapping, section } from './values.js'

/** One notifier's settings, of which one bears its name. */
export type ChannelConfig = Record<string, unknown>

type Notifiers = Kinds['notifiers']

/** A switch's name alone, and `NAME: { url, … }`, say what the flat keys say. */
function flattened(written: unknown, notifiers: Notifiers): unknown {
  const isSwitch = (name: string): boolean =>
    Object.hasOwn(notifiers, name) && notifiers[name]?.settings[name]?.safeParse('true').data === true
  if (typeof written === 'string' && isSwitch(written)) return { [written]: 'true' }
  if (!isMapping(written)) return written
  const entries = Object.entries(written).flatMap(([key, value]) =>
    isMapping(value) && value.url !== undefined
      ? Object.entries(value).map(([inner, setting]) => [inner === 'url' ? key : inner, setting])
      : [[key, value]],
  )
  return Object.fromEntries(entries)
}

function faultsOf(channel: ChannelConfig, notifiers: Notifiers): string[] {
  const names = Object.keys(notifiers)
  const strays = Object.keys(channel).flatMap((key) => {
    const takers = names.filter((name) => notifiers[name]?.settings[key])
    const isTaken = takers.some((name) => name in channel)
    return isTaken ? [] : `has a ${key}, which only ${alternatives(takers)} takes. Remove it.`
  })
  if (names.filter((name) => name in channel).length === 1) return strays
  return [`must have exactly one of ${alternatives(names)}. Give each its own list item.`, ...strays]
}

/** An item of `notify`. A switch that is off is no channel. */
export function channelSchema(notifiers: Notifiers): z.ZodType<ChannelConfig[]> {
  const keys = Object.values(notifiers).flatMap(({ settings }) => Object.entries(settings))
  const settings = section(Object.fromEntries(keys.map(([key, value]) => [key, value.optional()])))
  return z
    .preprocess((written) => flattened(written, notifiers), settings)
    .transform((channel, context) => {
      for (const message of faultsOf(channel, notifiers)) context.addIssue({ code: 'custom', message })
      return Object.keys(notifiers).some((name) => channel[name]) ? [channel] : []
    })
}
