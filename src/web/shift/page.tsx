import { useEffect, useMemo, useState } from 'preact/hooks'
import { second } from '../../limits.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import type { Shift } from '../../projections/shift/state.js'
import { statusOf } from '../../projections/shift/status.js'
import { plural } from '../../text/wording.js'
import { hrefOf, useTitle } from '../address.js'
import { type Feed, isDamage, useFeed } from '../data/feed.js'
import { type History, stateAfter } from '../data/history.js'
import { Lock } from '../parts/action.js'
import { Notice, Problem } from '../parts/notice.js'
import { Empty } from '../parts/panel.js'
import { Tabs } from '../parts/tabs.js'
import { Review } from '../review/review.js'
import { TaskPage } from '../review/task-page.js'
import { Audit, AuditBadge, type AuditReply, useAudit, Verdict } from './audit.js'
import { Events } from './events.js'
import { Heading } from './heading.js'
import { Now } from './now.js'
import { Scrubber } from './scrubber.js'
import { pendingIn, type ShiftView } from './view.js'

/** The present while the grant runs. After that the ledger's own last time, so that an old shift does not age. */
function useNow({ closed, brief, at }: Shift): number {
  const [now, setNow] = useState(Date.now)
  const isRunning = !closed && now < Date.parse(brief.reviewAt)
  useEffect(() => {
    const timer = isRunning ? setInterval(() => setNow(Date.now()), second) : undefined
    return () => clearInterval(timer)
  }, [isRunning])
  return Math.max(Date.parse(at), isRunning ? now : 0)
}

function useShiftView(slot: string, history: History): ShiftView {
  const [cursor, setCursor] = useState<number>()
  const seq = cursor ?? history.events.length
  const state = useMemo(() => {
    const shift = stateAfter(history, seq)
    return { shift, status: statusOf(shift), agenda: agendaOf(shift) }
  }, [history, seq])
  const seek = (to: number) => setCursor(to < history.events.length ? Math.max(1, to) : undefined)
  return { slot, history, ...state, isPast: cursor !== undefined, now: useNow(history.latest), seek }
}

interface PageProps {
  slot: string
  address: string[]
  /** Why this shift cannot be acted on here. */
  readOnly: string | undefined
}

function View({
  shiftView,
  audit,
  address: [view, task = ''],
}: {
  shiftView: ShiftView
  audit: AuditReply
  address: string[]
}) {
  switch (view) {
    case 'review':
      return <Review shiftView={shiftView} />
    case 'events':
      return <Events shiftView={shiftView} />
    case 'audit':
      return <Audit shiftView={shiftView} audit={audit} />
    case 'tasks':
      return <TaskPage key={task} shiftView={shiftView} id={task} />
    default:
      return <Now shiftView={shiftView} />
  }
}

function LoadedShift({ slot, address, readOnly, feed }: PageProps & { feed: Feed }) {
  const shiftView = useShiftView(slot, feed.history)
  const audit = useAudit(slot, feed.history.latest.milestone)
  const [view = 'now'] = address
  const pending = pendingIn(shiftView)
  useTitle(pending > 0 ? `(${pending}) ${slot}` : slot)
  const offline = feed.fault && `Offline, and trying again. ${feed.fault.message} Actions are off until it is back.`
  const lock = offline || (readOnly && `${readOnly}, so actions are off.`)
  const tabs = ['Now', 'Review', 'Events', 'Audit'].map((label) => {
    const name = label.toLowerCase()
    return {
      label,
      href: hrefOf('shifts', slot, name),
      current: view === name,
      badge: name === 'audit' && <AuditBadge audit={audit} />,
    }
  })
  return (
    <Lock.Provider value={lock ?? (shiftView.isPast ? 'This is a replay, so actions are off.' : undefined)}>
      <div class="stack">
        <Heading shiftView={shiftView} />
        <Tabs label="Shift" tabs={tabs} />
        {lock && <Notice tone={offline ? 'bad' : 'quiet'} role="status" text={lock} />}
        <View shiftView={shiftView} audit={audit} address={address} />
      </div>
      <Scrubber shiftView={shiftView} isOffline={feed.fault !== null} />
    </Lock.Provider>
  )
}

/** Nothing is drawn from a ledger that cannot be trusted, but the audit can still say where it goes wrong. */
function DamagedShift({ slot, fault }: { slot: string; fault: Error }) {
  return (
    <div class="stack">
      <h1>{slot}</h1>
      <Problem error={fault} />
      <Verdict audit={useAudit(slot, 0)} />
    </div>
  )
}

export function ShiftPage(props: PageProps) {
  const feed = useFeed(props.slot)
  const { length } = feed.history.events
  if (isDamage(feed.fault)) return <DamagedShift slot={props.slot} fault={feed.fault} />
  if (feed.loaded && length > 0) return <LoadedShift {...props} feed={feed} />
  if (feed.fault) return <Problem error={feed.fault} />
  return (
    <Empty>{feed.loaded ? 'This ledger has no events yet.' : `Reading the ledger… ${plural(length, 'event')}`}</Empty>
  )
}
