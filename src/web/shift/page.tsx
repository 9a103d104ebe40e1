import { useTitle } from '../address.js'
import { Tabs } from '../parts/tabs.js'
import { TaskPage } from '../review/task-page.js'
import { Audit, AuditBadge, type AuditReply, useAudit } from './audit.js'
import { Events } from './events.js'
import { Heading } from './heading.js'
import { Now } from './now.js'
import { Scrubber } from './scrubber.js'
import { pendingIn, type ShiftView, viewHref } from './view.js'

interface PageProps {
  shiftView: ShiftView
  address: string[]
}

function View({ shiftView, audit, address: [view, task = ''] }: PageProps & { audit: AuditReply }) {
  switch (view) {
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

export function ShiftPage({ shiftView, address }: PageProps) {
  const { slot, history } = shiftView
  const audit = useAudit(slot, history.latest.milestone)
  const [view = 'now'] = address
  const pending = pendingIn(shiftView)
  useTitle(pending > 0 ? `(${pending}) ${slot}` : slot)
  const tabs = ['Now', 'Events', 'Audit'].map((label) => {
    const name = label.toLowerCase()
    return {
      label,
      href: viewHref(shiftView, name),
      current: view === name,
      badge: name === 'audit' && <AuditBadge audit={audit} />,
    }
  })
  return (
    <>
      <Heading shiftView={shiftView} />
      <Tabs label="Shift" tabs={tabs} />
      <View shiftView={shiftView} audit={audit} address={address} />
      <Scrubber shiftView={shiftView} />
    </>
  )
}
