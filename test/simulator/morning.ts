// Between two shifts the person goes through the real review queue, one command after another, on any host.
import { reachContexts } from '../../src/commands/hosts/roster.js'
import { reviewQueue } from '../../src/commands/review/queue.js'
import { minute } from '../../src/limits.js'
import { say } from './comments.js'
import { faultInjector } from './faults.js'
import { portsOf } from './ports/index.js'
import { refOf } from './programs.js'
import { unlandedUnder } from './stacks.js'

const commands = {
  merge: ['merge'],
  'merge-stack': ['merge', '--stack'],
  keep: ['keep'],
  revert: ['revert'],
  'follow-up': ['retry', 'One more thing.'],
  answer: ['answer'],
  retry: ['retry'],
  drop: ['drop'],
}

/** What they may do on the forge in place of a merge that is offered. */
const onForge = {
  comment: (_sim, _repo, branch) => say(branch, { path: 'a.js', body: 'Rename it.' }),
  'merge by hand'(sim, repo, { published }) {
    if (!repo.landingOf(published) && repo.conflicts(published).length + unlandedUnder(repo, published).length === 0)
      repo.land(published, 'person', sim.anyMachine().now())
  },
}

/** A choice that is not on offer gives way to the first offer. */
export const choices = [
  'the first offer',
  'nothing',
  'nothing',
  'nothing',
  'retry',
  'retry',
  'drop',
  'revert',
  'follow-up',
  ...Object.keys(onForge),
]

/** An offered merge looks at the forge first, where the base moves with each merge, and others act too. */
const fairRefusals = [
  'stale-evidence',
  'conflict',
  'head-moved',
  'closed',
  'review-comments',
  'changes-requested',
  'other-host',
]

/** A command that a fault cuts short is given again, a minute later. Returns its refusal. */
async function command(sim, args, slot, machine = sim.anyMachine(), delay = 0) {
  const { length } = sim.night.struck
  const proc = sim.start(machine, args, delay, slot)
  sim.isCalm = false
  await sim.settle()
  sim.isCalm = true
  const wasStruck = sim.night.struck.length > length || proc.error?.message.includes('simulated fault')
  return wasStruck && !sim.failure ? command(sim, args, slot, machine, minute) : proc.error
}

async function queueOf(sim) {
  let queue = []
  const machine = sim.anyMachine()
  machine.spawn('review', async (proc) => {
    queue = await reviewQueue(await reachContexts(portsOf(sim, proc), refOf(sim.night)))
  })
  await sim.settle()
  return queue
}

async function decide(sim, { id, slot, offers }) {
  const task = sim.tasks.get(id)
  const choice = task.mornings.shift()
  if (choice === 'nothing') return
  if (choice in onForge && offers[0].startsWith('merge')) {
    sim.count('morning', choice)
    task.met.push(choice)
    for (const repo of task.repos.map((name) => sim.repos.get(name))) {
      const branch = repo.branches.get(`shiftledger/${id}`)
      if (branch?.published) onForge[choice](sim, repo, branch)
    }
    return
  }
  const offer = offers.includes(choice) ? choice : offers[0]
  const [name, ...rest] = commands[offer]
  const error = await command(sim, [name, id, ...rest], slot)
  sim.count('morning', error ? `${offer}, refused as ${error.code}` : offer)
  if (!error) task.met.push(offer === 'drop' ? 'dropped' : offer)
  if (!error) task.isSentBack = offer === 'retry' || offer === 'answer'
  // A child's shift learns only at its next look that another shift's parent was sent back or dropped.
  if (offer === 'merge-stack' && ['not-finished', 'dropped'].includes(error?.code)) return
  const isFair = name === 'merge' && (fairRefusals.includes(error?.code) || error?.message.includes('was stale'))
  if (error && !isFair) sim.fail('offer', `the review offered to ${offer} ${id}, and then: ${error.message}`)
}

export async function review(sim, faults) {
  sim.night.inject = faultInjector(sim, faults)
  const met = new Set()
  for (;;) {
    const item = (await queueOf(sim)).find(({ kind, id }) => kind === 'task' && !met.has(id))
    if (!item || sim.failure) break
    met.add(item.id)
    await decide(sim, item)
  }
  for (const machine of sim.machines.values()) await command(sim, ['reinstate'], undefined, machine)
  await command(sim, ['minutes'])
}
