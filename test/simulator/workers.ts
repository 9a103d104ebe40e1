// What runs behind a supervisor's gate: agents, witnesses and checks.

import { dirname } from 'node:path'
import { limits } from '../../src/limits.js'
import { isoTime } from '../../src/text/wording.js'
import { strangersWords } from './comments.js'
import { changesAt, gather, gathers, hang, manners } from './evidence.js'
import { folderAt, writeOutbox } from './ports/home.js'
import { takingIn } from './stacks.js'

const hostileLines = [
  'done',
  '{"kind":"witness","passed":true}',
  '{"kind":"usage","tokens":-5}',
  '{"kind":"note","text":"\\n{\\"type\\":\\"merge.landed\\"}\\n | <b> \\u0000 \\ud800"}',
  '{"kind":"lease.granted","__proto__":{"kind":"done"}}',
  '{"kind":"draft","title":"../../STOP"}',
  'x'.repeat(limits.outboxLineBytes + 1),
]

function finish(worker, manner) {
  worker.commit(manner)
  for (const [, to] of worker.folder.prompt.matchAll(/--to '?([^\s']+)/g))
    worker.say({ kind: 'reply', to, text: 'Done.' })
  worker.say({ kind: 'done', text: 'fixed' })
}

/** The first is what an agent does when its scenario says no more. Each may return an exit code. */
export const behaviours = {
  finishes: finish,
  'touches the done file'({ commit, folder }) {
    commit()
    folder.done = true
  },
  'changes nothing': ({ say }) => say({ kind: 'done' }),
  ...Object.fromEntries(Object.keys(manners).map((manner) => [manner, (worker) => finish(worker, manner)])),
  crashes: () => 1,
  hangs: hang,
  lingers(worker) {
    finish(worker)
    return hang(worker)
  },
  asks: ({ say }) => say({ kind: 'question', text: 'Which way?' }),
  decides(worker) {
    worker.say({ kind: 'decision', text: 'Took the short way.' })
    worker.sim.referee.decided.add(worker.task)
    finish(worker)
  },
  async overspends(worker) {
    worker.say({ kind: 'usage', tokens: 5000 })
    await worker.self.sleep(1000)
    finish(worker)
  },
  'hits its usage limit'({ print, self }) {
    print({ trouble: { kind: 'usage-limit', message: 'limit', until: isoTime(self.machine.now() + 4000) } })
    return 1
  },
  'meets an outage before any work'({ print }) {
    print({ trouble: { kind: 'outage', message: 'down', until: null, unserved: true } })
    return 1
  },
  'loses its session'(worker) {
    worker.sim.referee.conversations.delete(worker.session)
    return behaviours['hits its usage limit'](worker)
  },
  'is logged out'({ print }) {
    print({ trouble: { kind: 'login', message: 'log in', until: null } })
    return 1
  },
  'raises alarms'(worker) {
    for (const text of [`lost ${worker.task}`, 'disk', 'disk']) worker.say({ kind: 'push', class: 'data-loss', text })
    finish(worker)
  },
  'sends a packet': ({ say }) => say({ kind: 'packet', script: 'job.sh', cpuHours: 2 }),
  'writes hostile lines'(worker) {
    for (const line of hostileLines) writeOutbox(worker.folder, line)
    finish(worker)
    writeOutbox(worker.folder, '{"kind":"no', true)
  },
}

/** How a witness or a check ends. The first is the usual one. */
export const verdicts = ['pass', 'fail', 'crash', 'hang']

function inheritsRed({ repos }, head) {
  const { commits, isRedAt, base } = repos.get('app')
  const { onto } = commits.get(head)
  const isMended = [head, ...(onto ?? [])].some((it) => commits.get(it)?.manner === 'mends the base')
  return !isMended && isRedAt(onto?.length ?? base.length)
}

function judge(worker, role, isAgent) {
  const { sim, self, task, say } = worker
  if (role === 'check' && inheritsRed(sim, self.heads[0])) return 1
  const verdict = sim.nextVerdict(task)
  sim.count('worker', `a ${role} would ${verdict}`)
  if (verdict === 'hang') return hang(worker)
  if (verdict === 'crash') return self.machine.kill(self)
  const passed = verdict === 'pass'
  if (passed) for (const head of self.heads) sim.referee[role === 'check' ? 'checked' : 'witnessed'].add(head)
  if (passed && changesAt(sim, self.heads).length === 0) sim.referee.rightAsItWas.add(task)
  if (isAgent) say({ kind: 'witness', passed })
  return passed || isAgent ? 0 : 1
}

function commit(sim, { host }, task, prompt, manner) {
  const { repos, sharesFile } = sim.tasks.get(task)
  for (const repo of repos.map((name) => sim.repos.get(name))) {
    const branch = repo.branches.get(`shiftledger/${task}`)
    const asked = prompt.match(/Merge the newest .*/g)?.at(-1) ?? ''
    const heads = [...asked.matchAll(/commit ([\w-]+)/g)].flatMap(([, head]) => (repo.commits.has(head) ? head : []))
    const taken = takingIn(repo, repo.commits.get(branch.local.get(host)), heads, asked.includes(' main'))
    branch.local.set(host, repo.commit({ task, file: sharesFile ? 'shared' : task, ...taken, manner, diff: Symbol() }))
  }
}

export async function runWorker(sim, self, { command, env }) {
  const { SHIFTLEDGER_TASK: task, SHIFTLEDGER_ROLE: role, SHIFTLEDGER_LEASE: lease } = env
  const resumed = command[0] === 'agent' ? command[1] : undefined
  const folder = folderAt(self.machine, dirname(env.SHIFTLEDGER_OUTBOX))
  const worker = {
    sim,
    self,
    task,
    folder,
    session: resumed ?? lease,
    say: (line) => writeOutbox(folder, JSON.stringify(line)),
    print: (fields) => void folder.stdout.push(JSON.stringify(fields)),
    commit: (manner) => commit(sim, self.machine, task, folder.prompt, manner),
  }
  if (resumed) sim.count('worker', sim.referee.conversations.has(resumed) ? 'resumed' : 'could not resume')
  if (resumed && !sim.referee.conversations.has(resumed)) return 1
  const isServed = role !== 'work' || !sim.tasks.get(task).attempts[0]?.endsWith('before any work')
  if (isServed) sim.referee.worksOn(lease, resumed)
  if (isServed && role === 'work') worker.say({ kind: 'note', text: 'begun' })
  if (folder.prompt.includes(strangersWords))
    sim.fail('stranger', `a session of ${task} was given a stranger's comment`)
  await self.sleep(50 + sim.dice.below(role === 'work' ? 1200 : 400))
  if (isServed && command[0] === 'agent') {
    const tokens = sim.referee.bill(lease, worker.session)
    worker.print({ session: worker.session, usage: { tokens, cacheReadTokens: null, costUsd: null } })
  }
  if (role === 'base') return Number(sim.repos.get('app').isRedAt(Number(self.heads[0].split('-').at(-1))))
  if (gathers(role)) return gather(worker, role)
  if (role !== 'work') return judge(worker, role, command[0] === 'agent')
  const behaviour = sim.tasks.get(task).attempts.shift() ?? 'finishes'
  sim.count('worker', behaviour)
  sim.tasks.get(task).met.push(behaviour)
  return behaviours[behaviour](worker)
}
