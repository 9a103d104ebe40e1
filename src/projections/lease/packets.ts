import type { Handlers } from '../projection.js'
import { stampOf } from '../shift/lookups.js'
import type { Packet, Shift } from '../shift/state.js'
import { makeDue } from './tasks.js'

function amend(shift: Shift, event: { data: { packet: string }; at: string }, fields: Partial<Packet>): void {
  const packet = shift.packets.get(event.data.packet)
  if (packet) Object.assign(packet, fields, { at: event.at })
}

export const packets: Handlers<Shift> = {
  'worker.reported'(shift, { data: { task, lease, line }, at }) {
    if (line.kind !== 'packet') return
    const blank = { intent: null, job: null, detail: null, code: null, usedCpuHours: null }
    shift.packets.set(lease, { id: lease, task, request: line, state: 'asked', at, ...blank })
    const record = shift.tasks.get(task)
    if (record) record.packet = lease
  },
  'packet.reserved'(shift, event) {
    amend(shift, event, { state: 'reserved', intent: { holder: event.data.holder, ...stampOf(event) } })
  },
  'packet.refused'(shift, event) {
    amend(shift, event, { state: 'refused', code: event.data.code, detail: event.data.reason })
  },
  'packet.submitted'(shift, event) {
    amend(shift, event, { state: 'submitted', job: event.data.job })
  },
  'packet.failed'(shift, event) {
    amend(shift, event, { state: 'failed', detail: event.data.reason })
  },
  'packet.polled'(shift, event) {
    amend(shift, event, { detail: event.data.state })
  },
  'packet.ended'(shift, event) {
    const { task: id, packet: packetId, state, exitCode, cpuHours } = event.data
    amend(shift, event, { state: 'ended', detail: `${state}, exit code ${exitCode}`, usedCpuHours: cpuHours })
    const packet = shift.packets.get(packetId)
    const task = shift.tasks.get(id)
    if (!packet || task?.phase !== 'parked' || task.workLease !== packetId || task.question) return
    const rule = packet.request.passRule ? ` Judge it by your pass rule: ${packet.request.passRule}` : ''
    makeDue(task, 'packet', `Your cluster job ${packet.job} ended: ${packet.detail}.${rule}`)
  },
}
