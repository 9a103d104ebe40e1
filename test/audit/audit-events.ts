import { startAudit } from '../../src/audit/audit.js'

export function auditEvents(events) {
  const audit = startAudit()
  for (const event of events) audit.see(event)
  return audit.findings()
}
