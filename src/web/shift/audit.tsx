import { auditRules } from '../../audit/rules.js'
import type { ReplyOf } from '../../server/route.js'
import { type Routes, routes } from '../../server/routes.js'
import { grouped, plural } from '../../text/wording.js'
import { call } from '../data/api.js'
import { type Reply, useReply } from '../data/use-reply.js'
import { Awaited } from '../parts/awaited.js'
import { Badge } from '../parts/badge.js'
import { Field, Fields } from '../parts/fields.js'
import { Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { useSome } from '../parts/use-some.js'
import type { ShiftView } from './view.js'

type Report = ReplyOf<Routes['audit']>
export type AuditReply = Reply<Report>

/** An audit reads the whole ledger, so it is repeated at each milestone and not at each event. */
export function useAudit(slot: string, milestone: number): AuditReply {
  return useReply(() => call(routes.audit, { slot }), [slot, milestone])
}

export function AuditBadge({ audit: { value, error } }: { audit: AuditReply }) {
  if (!value) return <Badge word={error ? 'failed to run' : '…'} />
  if (value.ok) return <Badge word="clean" tone="good" />
  return <Badge word={plural(value.findings.length, 'finding')} tone="bad" />
}

function Findings({ seek, report }: { seek?: ShiftView['seek']; report: Report }) {
  const [findings, more] = useSome(report.findings, 50)
  return (
    <>
      <ul class="rows">
        {findings.map(({ rule, seq, message }) => (
          <li key={`${rule} ${seq}`} class="item">
            <Badge word={rule} tone="bad" />
            <p>
              <Words text={message} />
            </p>
            {seek && (
              <button type="button" onClick={() => seek(seq)}>
                Replay to event {grouped(seq)}
              </button>
            )}
          </li>
        ))}
      </ul>
      {more}
    </>
  )
}

export function Verdict({ audit, seek }: { audit: AuditReply; seek?: ShiftView['seek'] }) {
  const again = (
    <button type="button" onClick={audit.again}>
      Audit again
    </button>
  )
  return (
    <Panel title="Verdict" aside={again}>
      <Awaited reply={audit}>
        {(report) => (
          <>
            <div class="body">
              <p class={report.ok ? 'verdict good' : 'verdict bad'}>
                {report.ok ? 'The chain is whole, and no rule was broken.' : 'This ledger does not pass.'}
              </p>
              <Fields>
                <Field name="Checked">{plural(report.events, 'event')}</Field>
                <Field name="Head">
                  <code>{report.head.hash}</code>
                </Field>
                <Field name="Anchors">
                  {report.anchors > 0
                    ? `${plural(report.anchors, 'commit')} of the Mind`
                    : 'None, so a ledger that was cut short or rewritten whole would not be noticed'}
                </Field>
              </Fields>
            </div>
            <Findings seek={seek} report={report} />
          </>
        )}
      </Awaited>
    </Panel>
  )
}

export function Audit({ shiftView, audit }: { shiftView: ShiftView; audit: AuditReply }) {
  return (
    <>
      <Verdict audit={audit} seek={shiftView.seek} />
      <Panel title="What the audit looks for" count={Object.keys(auditRules).length}>
        <div class="body rules">
          <Fields>
            {Object.entries(auditRules).map(([rule, meaning]) => (
              <Field key={rule} name={rule}>
                <Words text={meaning} />
              </Field>
            ))}
          </Fields>
        </div>
      </Panel>
    </>
  )
}
