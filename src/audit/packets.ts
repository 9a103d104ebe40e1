import type { Brief } from '../events/brief.js'
import type { DataOf } from '../events/vocabulary.js'
import type { Check } from './facts.js'

interface Taken {
  packets: number
  cpuHours: number
}

/** Sums of decimal fractions are inexact: 0.1 and 0.2 must fit an allowance of 0.3. */
const roundingSlack = 1e-6

function whyNotAllowed(packet: DataOf<'packet.reserved'>, taken: Taken, brief: Brief | null): string | undefined {
  if (!brief?.ralAllowance) return 'the brief has no ral-allowance'
  const { packets, partition, cpuHours } = brief.ralAllowance
  if (packet.partition !== partition) return `its partition is ${packet.partition}, not ${partition}`
  if (taken.packets > packets) return `it is job ${taken.packets} of ${packets}`
  if (taken.cpuHours > cpuHours + roundingSlack) return `it makes ${taken.cpuHours} CPU-hours of ${cpuHours}`
  return undefined
}

export function checkPackets(): Check {
  const taken: Taken = { packets: 0, cpuHours: 0 }
  /** The CPU-hours of each packet that awaits its outcome. */
  const reserved = new Map<string, number>()
  const running = new Set<string>()
  return ({ type, data }, { brief }, report) => {
    if (type === 'packet.reserved') {
      reserved.set(data.packet, data.cpuHours)
      taken.packets += 1
      taken.cpuHours += data.cpuHours
      const why = whyNotAllowed(data, taken, brief)
      if (why) report('allowance', `a cluster job of ${data.task} was reserved, but ${why}`)
    }
    if (type === 'packet.ended' && !running.delete(data.packet)) {
      report('intent', `${type} names the cluster job ${data.packet}, which has no running job`)
    }
    if (type !== 'packet.submitted' && type !== 'packet.failed') return
    const cpuHours = reserved.get(data.packet)
    reserved.delete(data.packet)
    if (type === 'packet.submitted') running.add(data.packet)
    if (cpuHours === undefined) {
      report('intent', `${type} names the cluster job ${data.packet}, which has no open reservation`)
    } else if (type === 'packet.failed') {
      taken.packets -= 1
      taken.cpuHours -= cpuHours
    }
  }
}
