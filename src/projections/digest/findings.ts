import prettyMs from 'pretty-ms'
import type { Blocked } from '../../events/sandbox.js'
import { clauses, plural, shortCommit, shortTime } from '../../text/wording.js'
import { isBaseCheck } from '../evidence/base.js'
import { headlineOf, namesFailure } from '../evidence/excerpt.js'
import { runnerOf } from '../shift/lookups.js'
import type { Lease, Merge, Packet, Push, Shift, TaskRecord } from '../shift/state.js'
import { crashCause } from './evidence.js'
import { describeBlocked, describeSocket, describeUnconfined } from './sandbox.js'

/** From the gravest to the slightest, which is the order that they are listed in. */
const kinds = [
  'own-merge',
  'mind-overwritten',
  'reconfigured',
  'push-budget',
  'push',
  'host-lost',
  'crash',
  'runaway',
  'decision',
  'denied',
  'rejected',
  'packet',
  'pull-request',
  'stop',
  'suspended',
  'pause',
  'sleep',
  'heart',
  'unconfined',
  'shadow',
  'idea',
  'note',
] as const

export interface Finding {
  kind: (typeof kinds)[number]
  task: string | null
  /** Plain text, some of it a worker's: escape it where it is shown. */
  text: string
}

function found(kind: Finding['kind'], task: string | null, text: string | false | null | undefined): Finding[] {
  return text ? [{ kind, task, text }] : []
}

function ofLease({ task, role, gathers, end, exit, outbox }: Lease): Finding[] {
  const who = role === 'decompose' ? 'its worker' : `its ${runnerOf({ role, gathers })}`
  const error = end?.outcome === 'dead' && exit && namesFailure(exit.output) && headlineOf(exit.output)
  const denials = [...new Set(exit?.denials)]
  const rejected = `${plural(outbox.rejected, 'report')} rejected, the last because: ${outbox.lastRejection}`
  return [
    ...found(
      'crash',
      task,
      end?.outcome === 'dead' && `${who} crashed at ${shortTime(end.at)} (${clauses(crashCause(end.reason), error)})`,
    ),
    ...found('runaway', task, end?.outcome === 'runaway' && end.reason),
    ...found('denied', task, denials.length > 0 && `${who} was denied permission for ${denials.join(', ')}`),
    ...found('rejected', task, outbox.rejected > 0 && rejected),
  ]
}

function ofMerge({ task, repo, commit, by, reservation }: Merge): Finding[] {
  const own = `its own worker merged it into ${repo} (${shortCommit(commit)}), bypassing every guard; it counts against the cap`
  return [
    ...found('own-merge', task, by === 'worker' && own),
    ...(reservation?.heart?.covered ?? []).flatMap(({ reason, entry }) =>
      found('heart', task, `merged under a YELLOW Heart: “${reason}” matched the brief’s “${entry}”`),
    ),
  ]
}

const pushStates: Record<Push['state'], string> = {
  raised: 'has not been sent',
  reserved: 'may or may not have been sent',
  sent: 'was sent',
  failed: 'failed',
  withheld: 'was withheld',
}

function ofPush(push: Push): Finding[] {
  const text = clauses(
    `alert “${push.text}” (${push.class}) ${pushStates[push.state]}${push.reason ? `: ${push.reason}` : ''}`,
    push.repeats > 0 && `${plural(push.repeats, 'repeat')} folded into it`,
    ...push.deliveries.map(({ channel, error }) => error !== null && `${channel} did not take it: ${error}`),
    push.judged && `judged ${push.judged.needed ? 'needed' : 'unnecessary'}`,
  )
  return found('push', push.task, text)
}

function ofPacket({ task, state, job, detail, request }: Packet): Finding[] {
  const packet = `its cluster job of ${plural(request.cpuHours, 'CPU-hour')}`
  if (state === 'refused') return found('packet', task, `${packet} was refused: ${detail}`)
  if (state === 'failed') return found('packet', task, `${packet} could not be submitted: ${detail}`)
  return found('packet', task, state === 'ended' && `cluster job ${job} ended: ${detail}`)
}

function ofDescriptions({ id, result }: TaskRecord): Finding[] {
  const failures = result?.changes.flatMap(({ described }) => described?.failure ?? []) ?? []
  const stale = 'its pull request lacks the latest evidence, which `show` has'
  return failures.flatMap((failure) => found('pull-request', id, `${stale}: ${failure}`))
}

const troubles = {
  login: 'it was not logged in',
  'no-credit': 'it had no credit left',
  'unknown-model': 'it could not use its model',
  'usage-limit': 'it had reached its usage limit',
  outage: 'its service was not available',
}

/** While the shift is open, a STOP, a suspension and a pause without an end are on the agenda instead. */
function ofInterruptions({ hosts, leases, sleeps, stop, closed }: Shift): Finding[] {
  const pauses = [...hosts.values()].flatMap((host) => [...host.pauses.values()])
  return [
    ...found('stop', null, closed && stop && `A STOP was in force from ${shortTime(stop.at)} to the close`),
    ...[...hosts].flatMap(([name, { suspended }]) =>
      found('suspended', null, closed && suspended && `The brief was suspended on ${name}: ${suspended}`),
    ),
    ...pauses.flatMap(({ agent, host, lease, at, until, kind }) => {
      const trouble = leases.get(lease)?.exit?.trouble
      // An outage may be any error at all, so only the agent's own words name it.
      const words = kind === 'outage' && trouble ? ` (${trouble.message})` : ''
      const span = `from ${shortTime(at)} to ${until ? shortTime(until) : 'the close'}`
      return found(
        'pause',
        null,
        (until || closed) &&
          `Agent ${agent} was paused on ${host} ${span}: ${troubles[trouble?.cause ?? kind]}${words}`,
      )
    }),
    ...sleeps.flatMap(({ host, from, to }) => {
      const gap = prettyMs(Date.parse(to) - Date.parse(from), { unitCount: 2, secondsDecimalDigits: 0 })
      return found('sleep', null, `The machine ${host} slept for ${gap}, from ${shortTime(from)} to ${shortTime(to)}`)
    }),
  ]
}

function ofLosses({ company }: Shift): Finding[] {
  return company.losses.flatMap(({ host, lastSeen, left }) => [
    ...found('host-lost', null, `The host ${host} fell silent at ${shortTime(lastSeen)}, and was given up`),
    ...left.flatMap(({ task, folder }) => found('host-lost', task, `it left work on ${host}, in ${folder}`)),
  ])
}

/** What was blocked is said once for each task, however many of its leases met it. */
function ofSandbox({ leases }: Shift): Finding[] {
  const all = [...leases.values()]
  // An agent's last words may only be about sockets.
  const socketOf = ({ confined, agent, exit }: Lease): string | undefined =>
    confined && !agent && exit?.code ? describeSocket(exit.output) : undefined
  const tasks = new Set(all.flatMap((lease) => (lease.exit?.blocked || socketOf(lease) ? lease.task : [])))
  const denied = [...tasks].flatMap((id) => {
    const own = all.filter(({ task }) => task === id)
    const merged = (key: keyof Blocked): string[] => [...new Set(own.flatMap(({ exit }) => exit?.blocked?.[key] ?? []))]
    const texts = [
      describeBlocked({ network: merged('network'), write: merged('write') }),
      own.map(socketOf).find(Boolean),
    ]
    const isBase = own.some(isBaseCheck)
    const who = isBase ? 'The check of the base' : 'it'
    return texts.flatMap((text) => found('denied', isBase ? null : id, text && `${who} ${text}`))
  })
  return [...denied, ...found('unconfined', null, describeUnconfined(all))]
}

function ofGrant({ hosts, brief }: Shift): Finding[] {
  const heartless = brief.mergeCap > 0 && [...hosts.values()].some((host) => host.settings?.heart === false)
  return [
    ...found('heart', null, heartless && 'No health check guards unattended merges: `heart.command` adds one'),
    ...found('shadow', null, brief.shadow && 'This is a shadow shift: it plans, but starts and merges nothing'),
  ]
}

/** What the reader should know. What they must do is in `agendaOf`, and is not repeated here. */
export function findingsOf(shift: Shift): Finding[] {
  const pushes = [...shift.pushes.values()]
  const sent = pushes.filter((push) => push.state === 'sent').length
  const findings = [
    ...ofGrant(shift),
    ...ofSandbox(shift),
    ...shift.merges.flatMap(ofMerge),
    ...shift.overwrites.flatMap(({ lease, commit, files }) => {
      const text = `a worker’s commit ${shortCommit(commit)} changed the Mind’s ${files.join(', ')}`
      return found('mind-overwritten', shift.leases.get(lease)?.task ?? null, text)
    }),
    ...(shift.reconfigured ?? []).flatMap(({ key, undo }) =>
      found(
        'reconfigured',
        null,
        `Git’s ${key} was changed during the shift, which kept to the old setting. To undo: ${undo}`,
      ),
    ),
    ...found('push-budget', null, sent > 1 && `${sent} alerts were sent; a shift should need one at most`),
    ...pushes.flatMap(ofPush),
    ...[...shift.leases.values()].filter((lease) => !isBaseCheck(lease)).flatMap(ofLease),
    ...[...shift.tasks.values()].flatMap(({ id, decisions, ideas }) => [
      ...decisions.flatMap((text) => found('decision', id, `decision taken: ${text}`)),
      ...ideas.flatMap((text) => found('idea', id, `idea: ${text}`)),
    ]),
    ...[...shift.tasks.values()].flatMap(ofDescriptions),
    ...[...shift.packets.values()].flatMap(ofPacket),
    ...ofInterruptions(shift),
    ...ofLosses(shift),
    ...shift.notes.flatMap(({ actor, text }) => found('note', null, `Note from ${actor}: ${text}`)),
  ]
  return kinds.flatMap((kind) => findings.filter((finding) => finding.kind === kind))
}
