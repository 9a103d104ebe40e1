import type { ComponentChildren } from 'preact'
import { useContext, useEffect, useMemo, useState } from 'preact/hooks'
import { second } from '../../limits.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import type { Shift } from '../../projections/shift/state.js'
import { statusOf } from '../../projections/shift/status.js'
import { plural } from '../../text/wording.js'
import { param, setParam } from '../address.js'
import { type Feed, isDamage, useFeed } from '../data/feed.js'
import { stateAfter } from '../data/history.js'
import { Lock, Offline } from '../parts/action.js'
import { Notice, Problem } from '../parts/notice.js'
import { Empty } from '../parts/panel.js'
import type { Listing } from '../shifts.js'
import { useAudit, Verdict } from './audit.js'
import type { ShiftView } from './view.js'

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

function useShiftView(slot: string, { history, fault }: Feed): ShiftView {
  const last = history.events.length
  const cursor = Math.floor(Number(param('at')))
  const seq = cursor >= 1 && cursor < last ? cursor : last
  const state = useMemo(() => {
    const shift = stateAfter(history, seq)
    return { shift, status: statusOf(shift), agenda: agendaOf(shift) }
  }, [history, seq])
  const seek = (to: number) => setParam('at', to < history.events.length ? String(Math.max(1, to)) : '')
  const isOffline = useContext(Offline) || fault !== null
  return { slot, history, ...state, isPast: seq < last, isOffline, now: useNow(history.latest), seek }
}

interface Props {
  slot: string
  listing: Listing
  children(shiftView: ShiftView): ComponentChildren
}

function Loaded({ slot, listing, feed, children }: Props & { feed: Feed }) {
  const shiftView = useShiftView(slot, feed)
  const outer = useContext(Lock)
  const isCopy = !listing.readOnly && listing.shifts.find((it) => it.slot === slot)?.writable === false
  const offline = !useContext(Offline) && feed.fault && `Offline, and trying again. ${feed.fault.message}`
  const own = offline || (isCopy ? 'This shift ran elsewhere, and this is its copy, so actions are off.' : undefined)
  return (
    <Lock.Provider value={outer ?? own ?? (shiftView.isPast ? 'This is a replay, so actions are off.' : undefined)}>
      {own && <Notice tone={offline ? 'bad' : 'quiet'} role="status" text={own} />}
      {children(shiftView)}
    </Lock.Provider>
  )
}

/** Nothing is drawn from a ledger that cannot be trusted, but the audit can still say where it goes wrong. */
function Damaged({ slot, fault }: { slot: string; fault: Error }) {
  return (
    <>
      <h1>{slot}</h1>
      <Problem error={fault} />
      <Verdict audit={useAudit(slot, 0)} />
    </>
  )
}

/** Reads a shift's ledger and follows it, for whatever is drawn from it. One component, one slot. */
export function WithShift(props: Props) {
  const feed = useFeed(props.slot)
  const { length } = feed.history.events
  if (isDamage(feed.fault)) return <Damaged slot={props.slot} fault={feed.fault} />
  if (feed.loaded && length > 0) return <Loaded {...props} feed={feed} />
  if (feed.fault) return <Problem error={feed.fault} />
  return (
    <Empty>{feed.loaded ? 'This ledger has no events yet.' : `Reading the ledger… ${plural(length, 'event')}`}</Empty>
  )
}
