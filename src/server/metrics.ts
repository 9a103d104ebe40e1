import { Counter, Gauge, Registry } from 'prom-client'
import type { Status } from '../projections/shift/status.js'

/** What is counted in this process. Whatever concerns a shift is read from its ledger at each scrape. */
export interface Metrics {
  registry: Registry
  requests: Counter<'route' | 'status'>
  streams: Gauge
}

export function openMetrics(): Metrics {
  const registry = new Registry()
  const named = (name: string, help: string) => ({ name: `shiftledger_${name}`, help, registers: [registry] })
  new Gauge({
    ...named('resident_memory_bytes', 'The memory of this process.'),
    collect() {
      this.set(process.memoryUsage.rss())
    },
  })
  return {
    registry,
    requests: new Counter({ ...named('http_requests_total', 'Requests answered.'), labelNames: ['route', 'status'] }),
    streams: new Gauge(named('http_streams', 'Event streams that are open.')),
  }
}

const shiftStates: Status['state'][] = ['open', 'stopped', 'closed']

/** Prometheus text for this process and some shifts. */
export function metricsText({ registry }: Metrics, statuses: Status[]): Promise<string> {
  const shifts = new Registry()
  const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
    new Gauge({ name: `shiftledger_${name}`, help, labelNames: ['slot', ...labels], registers: [shifts] })
  const state = gauge('shift_state', '1 for the state that the shift is in.', 'state')
  const events = gauge('ledger_events', 'Events in the ledger.')
  const deadline = gauge('review_at_seconds', 'When the shift ends, in Unix time.')
  const tasks = gauge('tasks', 'Tasks in each state.', 'state')
  const counters = gauge('shift_counter', 'The counters of `status`. One that was never measured is left out.', 'name')
  const used = gauge('cap_used', 'What is spent or reserved under a cap.', 'cap')
  const limit = gauge('cap_limit', 'The cap. One with no limit is left out.', 'cap')
  for (const status of statuses) {
    const { slot } = status
    for (const each of shiftStates) state.labels(slot, each).set(Number(each === status.state))
    events.labels(slot).set(status.head.seq)
    deadline.labels(slot).set(Date.parse(status.reviewAt) / 1000)
    for (const task of status.tasks) tasks.labels(slot, task.state).inc()
    for (const [name, count] of Object.entries(status.counters))
      if (count !== null) counters.labels(slot, name).set(count)
    for (const [cap, meter] of Object.entries(status.caps)) {
      used.labels(slot, cap).set(meter.used)
      if (meter.limit !== null) limit.labels(slot, cap).set(meter.limit)
    }
  }
  return Registry.merge([shifts, registry]).metrics()
}
