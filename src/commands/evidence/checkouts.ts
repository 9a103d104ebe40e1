// Where a lease's evidence is gathered: in a checkout of its own, or in one that the shift keeps for the next lease.
import { join } from 'node:path'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { usesKeptCheckout } from '../../rules/evidence/kept.js'
import { discardCheckouts, type Job } from '../lease/job.js'
import { leaseFolder } from '../lease/record.js'
import type { Place } from '../lease/sandbox.js'
import type { ShiftContext } from '../shift/context.js'

const nameOf = ({ heads, checkoutNumber }: Lease): string => `${heads[0]?.repo}-${checkoutNumber}`

/** A kept checkout stays at one path, which is in much of what a `setup` makes. */
export function placeOfEvidence(
  context: ShiftContext,
  shift: Shift,
  lease: Lease,
): Pick<Place, 'workspace' | 'isKept'> {
  const { ports, claim } = context
  return usesKeptCheckout(shift, lease)
    ? { workspace: join(ports.home.path, claim.slot, 'leases', 'checkouts', nameOf(lease)), isKept: true }
    : { workspace: join(leaseFolder(context, lease.lease).path, 'checkout') }
}

/** For a shift that has closed, and so has no lease at work in one. */
export async function discardKeptCheckouts(context: ShiftContext): Promise<void> {
  const { ports, journal } = context
  const leases = await journal.copy((shift) =>
    [...shift.leases.values()].filter(({ host, checkoutNumber }) => host === ports.host && checkoutNumber),
  )
  const discarded = new Set<string>()
  for (const lease of leases) {
    if (discarded.has(nameOf(lease))) continue
    const job = (await leaseFolder(context, lease.lease)
      .job()
      .catch(() => undefined)) as Job | undefined
    if (!job?.isKept) continue
    await discardCheckouts(ports, lease, job)
    discarded.add(nameOf(lease))
  }
}
