import { useEffect, useErrorBoundary } from 'preact/hooks'
import { hasCode } from '../failure.js'
import { second } from '../limits.js'
import { needsDecision, type QueueItem } from '../rules/review/queue.js'
import { routes } from '../server/routes.js'
import { hrefOf, redirect, useAddress } from './address.js'
import { Automation } from './automations/automation.js'
import { Automations } from './automations/list.js'
import { call } from './data/api.js'
import { token } from './data/token.js'
import { type Reply, useReply } from './data/use-reply.js'
import { Deeds, Lock, Offline } from './parts/action.js'
import { Awaited } from './parts/awaited.js'
import { Badge } from './parts/badge.js'
import { Notice, Problem } from './parts/notice.js'
import { Empty } from './parts/panel.js'
import { type Tab, Tabs } from './parts/tabs.js'
import { Recall } from './recall.js'
import { Review } from './review/review.js'
import { ShiftPage } from './shift/page.js'
import { WithShift } from './shift/with-shift.js'
import { type Listing, latestOf, Shifts, versionOf } from './shifts.js'
import { Board } from './tasks/board.js'
import { TaskFile } from './tasks/task-file.js'
import { Tonight } from './tasks/tonight.js'
import { TokenForm } from './token-form.js'

/** With the patience below, this is how soon a new shift or a frozen service is noticed. */
const listEveryMs = 4 * second
const listPatienceMs = 15 * second

/** A ledger file, or the Mind's copy of one, is opened to be audited and not to be decided. */
const queued = ['home', 'store']

interface PageProps {
  address: string[]
  listing: Listing
  queue: Reply<{ items: QueueItem[] }>
}

const hasMind = ({ shifts }: Listing): boolean => !shifts.some(({ source }) => source === 'ledger')

/** By the time of day: the shift while it runs, the queue once it has closed, and the tasks before there is any. */
function Home({ listing }: { listing: Listing }) {
  const slot = latestOf(listing)
  const isOver = listing.shifts.some((it) => it.slot === slot && it.state === 'closed' && queued.includes(it.source))
  const isAwaited = listing.upcoming.length + listing.unreadable.length > 0
  const href = slot ? hrefOf(...(isOver ? ['review'] : ['shifts', slot])) : !isAwaited && hrefOf('tasks')
  useEffect(() => void (href && redirect(href)), [href])
  return href ? null : <Shifts listing={listing} />
}

function Page({ address: [section, ...rest], listing, queue }: PageProps) {
  const [name, ...within] = rest
  switch (section) {
    case undefined:
      return <Home listing={listing} />
    case 'review':
      return <Awaited reply={queue}>{({ items }) => <Review listing={listing} items={items} address={rest} />}</Awaited>
    case 'tasks':
      return name ? <TaskFile key={name} id={name} /> : <Board listing={listing} />
    case 'tonight':
      return <Tonight listing={listing} />
    case 'shifts':
      if (!name) return <Shifts listing={listing} />
      return (
        <WithShift key={name} slot={name} listing={listing}>
          {(shiftView) => <ShiftPage shiftView={shiftView} address={within} />}
        </WithShift>
      )
    case 'automations':
      return name ? <Automation key={name} slug={name} /> : <Automations />
    case 'recall':
      return <Recall query={name ?? ''} />
    default:
      return <Empty>There is no such page.</Empty>
  }
}

function tabsOf({ address: [section, name], listing, queue }: PageProps): Tab[] {
  const latest = latestOf(listing)
  const isLatest = section === 'shifts' && name === latest
  const pending = queue.value?.items.filter(needsDecision).length
  const tab = (label: string, place = label.toLowerCase()): Tab => {
    return { label, href: hrefOf(place), current: !isLatest && (section === 'tonight' ? 'tasks' : section) === place }
  }
  const review = { ...tab('Review'), badge: pending ? <Badge word={String(pending)} tone="yours" /> : null }
  const shift = latest ? [{ label: 'Latest', href: hrefOf('shifts', latest), current: isLatest }] : []
  if (!hasMind(listing)) return [review, ...shift]
  return [review, tab('Tasks'), ...shift, tab('Shifts'), tab('Automations'), tab('Recall')]
}

/** Whatever the screen, it says when the service has gone or will not act. */
function Screen({ error, ...props }: PageProps & { error: Error | undefined }) {
  const offline = error && `Offline, and trying again. ${error.message} Actions are off until it is back.`
  const lock = offline ?? (props.listing.readOnly ? 'This service is read-only, so actions are off.' : undefined)
  return (
    <Offline.Provider value={error !== undefined}>
      <Lock.Provider value={lock}>
        {lock && <Notice tone={offline ? 'bad' : 'quiet'} role="status" text={lock} />}
        <Page {...props} />
      </Lock.Provider>
    </Offline.Provider>
  )
}

export function App() {
  const address = useAddress()
  const list = () => call(routes.shifts, {}, { signal: AbortSignal.timeout(listPatienceMs) })
  const listing = useReply(list, [token()], listEveryMs)
  const queue = useReply(() => call(routes.queue, {}), [token(), listing.value && versionOf(listing.value)])
  const [fault, clearFault] = useErrorBoundary()
  useEffect(() => void (fault && clearFault()), [address.join('/')])
  const isShutOut = hasCode(listing.error, 'unauthorized')
  const props = listing.value && !isShutOut && { address, listing: listing.value, queue }
  return (
    <Deeds onDone={listing.again}>
      <header class="bar">
        <span class="brand">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M2 3h7M5 8h9M3 13h6" />
          </svg>
          <span>shiftledger</span>
        </span>
        {props && <Tabs label="Site" tabs={tabsOf(props)} />}
      </header>
      <main class="stack" tabIndex={-1}>
        {fault ? (
          <Problem error={fault} again={clearFault} />
        ) : isShutOut ? (
          <TokenForm onGiven={listing.again} />
        ) : props ? (
          <Screen {...props} error={listing.error} />
        ) : (
          <Awaited reply={listing}>{() => null}</Awaited>
        )}
      </main>
    </Deeds>
  )
}
