import { useErrorBoundary } from 'preact/hooks'
import { hasCode } from '../failure.js'
import { second } from '../limits.js'
import { routes } from '../server/routes.js'
import { hrefOf, useAddress } from './address.js'
import { Automation } from './automations/automation.js'
import { Automations } from './automations/list.js'
import { call } from './data/api.js'
import { token } from './data/token.js'
import { useReply } from './data/use-reply.js'
import { Deeds } from './parts/action.js'
import { Awaited } from './parts/awaited.js'
import { Problem } from './parts/notice.js'
import { Empty } from './parts/panel.js'
import { type Tab, Tabs } from './parts/tabs.js'
import { Recall } from './recall.js'
import { ShiftPage } from './shift/page.js'
import { type Listing, Shifts } from './shifts.js'
import { TokenForm } from './token-form.js'

/** This is how a shift that opens is noticed. */
const listEveryMs = 4 * second

function Page({ address, listing }: { address: string[]; listing: Listing }) {
  const [section, name, ...rest] = address
  const slot = section === undefined ? listing.current : section === 'shifts' && name
  if (slot) {
    const writable = listing.shifts.find((shift) => shift.slot === slot)?.writable ?? !listing.readOnly
    const why = listing.readOnly ? 'This service is read-only' : 'This shift ran elsewhere, and this is its copy'
    return <ShiftPage key={slot} slot={slot} address={rest} readOnly={writable ? undefined : why} />
  }
  if (section === undefined || section === 'shifts') return <Shifts listing={listing} />
  if (section === 'automations') return name ? <Automation key={name} slug={name} /> : <Automations />
  if (section === 'recall') return <Recall query={name ?? ''} />
  return <Empty>There is no such page.</Empty>
}

function tabsOf([section, name]: string[], { current, shifts }: Listing): Tab[] {
  const isLatest = section === undefined || (section === 'shifts' && name === current)
  const hasMind = !shifts.some(({ source }) => source === 'ledger')
  const others = (hasMind ? ['Shifts', 'Automations', 'Recall'] : []).map((label) => {
    const place = label.toLowerCase()
    return { label, href: hrefOf(place), current: !isLatest && section === place }
  })
  return [{ label: 'Latest', href: hrefOf(), current: isLatest }, ...others]
}

export function App() {
  const address = useAddress()
  const listing = useReply(() => call(routes.shifts, {}), [token()], listEveryMs)
  const [fault, clearFailures] = useErrorBoundary()
  const isShutOut = hasCode(listing.error, 'unauthorized')
  return (
    <Deeds>
      <header class="bar">
        <span class="brand">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M2 3h7M5 8h9M3 13h6" />
          </svg>
          <span>shiftledger</span>
        </span>
        {listing.value && !isShutOut && <Tabs label="Site" tabs={tabsOf(address, listing.value)} />}
      </header>
      <main tabIndex={-1}>
        {fault ? (
          <Problem error={fault} again={clearFailures} />
        ) : isShutOut ? (
          <TokenForm onGiven={listing.again} />
        ) : (
          // Once there is a listing, each page says for itself that the service has gone.
          <Awaited reply={listing.value ? { ...listing, error: undefined } : listing}>
            {(value) => <Page address={address} listing={value} />}
          </Awaited>
        )}
      </main>
    </Deeds>
  )
}
