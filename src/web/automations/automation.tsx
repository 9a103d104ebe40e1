import type { RunSummary } from '../../server/mind-routes.js'
import { routes } from '../../server/routes.js'
import { useTitle } from '../address.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { compact, dayAndClock, dollars, dotted, duration } from '../format.js'
import { Awaited } from '../parts/awaited.js'
import { Badge } from '../parts/badge.js'
import { Field, Fields } from '../parts/fields.js'
import { Markdown } from '../parts/markdown.js'
import { Empty, Fold, Panel } from '../parts/panel.js'
import { Session } from '../parts/session.js'
import { useSome } from '../parts/use-some.js'
import { pollEveryMs, scheduleOf, Warnings } from './list.js'

function RunDetail({ slug, run: { run, status } }: { slug: string; run: RunSummary }) {
  const everyMs = status === 'running' ? pollEveryMs : undefined
  const reply = useReply(() => call(routes.run, { slug, run }), [slug, run, status], everyMs)
  return (
    <Awaited reply={reply}>
      {({ output, transcript, reason }) => (
        <>
          <Markdown label="Output document" text={output ?? (reason || 'It has no output yet.')} />
          {transcript && (
            <Fold summary="Session">
              <Session session={transcript} />
            </Fold>
          )}
        </>
      )}
    </Awaited>
  )
}

function RunLine({ run: { status, reason, startedAt, endedAt, usage } }: { run: RunSummary }) {
  const facts = [
    endedAt && endedAt !== startedAt && duration(Date.parse(endedAt) - Date.parse(startedAt)),
    usage.tokens !== null && `${compact(usage.tokens)} tokens`,
    usage.costUsd !== null && dollars(usage.costUsd),
  ]
  return (
    <>
      <time dateTime={startedAt}>{dayAndClock(startedAt)}</time> <Badge word={status} />{' '}
      <span>{dotted([...facts, reason])}</span>
    </>
  )
}

function Runs({ slug, runs }: { slug: string; runs: RunSummary[] }) {
  const [some, more] = useSome(runs, 20)
  return (
    <Panel title="Runs" count={runs.length}>
      {runs.length === 0 && <Empty>It has not run on this machine.</Empty>}
      {some.map((run) => (
        <Fold key={run.run} summary={<RunLine run={run} />}>
          <RunDetail slug={slug} run={run} />
        </Fold>
      ))}
      {more}
    </Panel>
  )
}

export function Automation({ slug }: { slug: string }) {
  useTitle(slug)
  const reply = useReply(() => call(routes.automation, { slug }), [slug], pollEveryMs)
  return (
    <Awaited reply={reply}>
      {(automation) => (
        <div class="stack">
          <header>
            <div class="title">
              <h1>{automation.title}</h1>
              <Badge word={automation.state} />
            </div>
            <p class="soft">{scheduleOf(automation)}</p>
          </header>
          <Warnings automation={automation} />
          <div class="split">
            <Runs slug={slug} runs={automation.runs} />
            <Panel title="Manifest">
              <div class="body">
                <Fields>
                  <Field name="File">
                    <code>{automation.path}</code>
                  </Field>
                  <Field name="Sharing">{automation.sharing}</Field>
                  <Field name="Approved">{automation.approvedAt ? dayAndClock(automation.approvedAt) : 'never'}</Field>
                  <Field name="Prompt">{automation.prompt}</Field>
                </Fields>
              </div>
            </Panel>
          </div>
        </div>
      )}
    </Awaited>
  )
}
