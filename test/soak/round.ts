// One real shift, with its processes killed at random.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { git } from '../support/git.js'
import { scripts, workshop } from '../support/workshop.js'
import { startVictims } from './victims.js'

const caps = { 'max-workers': 3, 'max-sessions': 5, 'merge-cap': 2 }
const shares = { ticks: 20, appenders: 16, 'Mind writers': 8, supervisors: 6 }
export const killsPerRound = Object.values(shares).reduce((sum, share) => sum + share)

/** Each worker notes who else is running as it starts: evidence that owes nothing to the ledger. */
const worker = `
  echo "$$ $SHIFTLEDGER_TASK" >> "$GATES/sessions"
  while read -r pid task; do
    case "$(ps -o stat=,args= -p "$pid")" in [!Z]*worker.sh*) printf '%s ' "$task";; esac
  done < "$GATES/sessions" > "$GATES/beside-$$"
  echo "$(cat "$GATES/beside-$$")" >> "$GATES/crowds"
  echo '{"kind":"note","text":"begun"}' >> "$SHIFTLEDGER_OUTBOX"
  sleep 0.4
  ${scripts.change}`

function linesOf(shop, name) {
  const path = join(shop.root, 'gates', name)
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []
}

async function expectNoHarm(shop, acknowledged) {
  const recorded = new Set(shop.events().map(({ seq, hash }) => `${seq}:${hash}`))
  expect(
    acknowledged.filter((head) => !recorded.has(head)),
    'acknowledged events that were lost',
  ).toEqual([])
  expect([acknowledged.length, linesOf(shop, 'crowds').length], 'notes and sessions').not.toContain(0)
  for (const crowd of linesOf(shop, 'crowds').map((line) => line.trim().split(' '))) {
    expect(crowd, 'a worker sees at least itself').not.toEqual([''])
    expect(crowd, 'tasks running at once').toEqual([...new Set(crowd)])
    expect(crowd.length).toBeLessThanOrEqual(caps['max-workers'])
  }
  expect(linesOf(shop, 'sessions').length).toBeLessThanOrEqual(caps['max-sessions'])
  const merged = git(shop.appRemote ?? shop.app, 'ls-tree', '--name-only', 'main').match(/\.txt$/gm) ?? []
  expect(merged.length).toBeLessThanOrEqual(caps['merge-cap'])
  await shop.cli('status', '--refresh')
  expect(await shop.json('status')).toMatchObject({ state: 'closed', counters: { glanceAutoMerges: merged.length } })
  expect(await shop.json('audit')).toMatchObject({ ok: true, findings: [] })
  return merged.length
}

/** Supervisors come and go, so ticks make up for any that were not there to be killed. */
async function sendKills(strikes, onKill) {
  async function strike(kind, wanted, isOver = () => false) {
    let left = wanted
    while (left > 0 && !isOver()) {
      if (!(await strikes[kind]())) continue
      onKill(kind)
      left--
    }
    return left
  }
  let isOver = false
  const { supervisors, ...others } = shares
  const rest = Promise.all(Object.entries(others).map(([kind, wanted]) => strike(kind, wanted))).finally(() => {
    isOver = true
  })
  const [missed] = await Promise.all([strike('supervisors', supervisors, () => isOver), rest])
  await strike('ticks', missed)
}

/** Sends a round's SIGKILLs, runs the shift to its end and checks it. `random(n)` is a whole number below n. Adds to the tally. */
export async function soakRound(random, tally) {
  const task = (id) => [id, { Consequence: 'glance', Witness: `\`test -e ${id}.txt\`` }]
  const tasks = Object.fromEntries([...'abcdef'].map(task))
  const shop = workshop({ tasks, brief: caps, worker, repo: { check: ['true'] }, remotes: random(2) === 0 })
  await shop.cli('tick', 'night')
  let printed = ''
  const victims = startVictims(shop, random, (chunk) => {
    printed += chunk
  })
  const add = (name, count) => tally.set(name, (tally.get(name) ?? 0) + count)
  const onKill = (kind) => {
    add(`${kind} killed`, 1)
    if (victims.look().live > 0) add('kills with a lease live', 1)
  }
  await sendKills(victims.strikes, onKill).finally(victims.end)
  await shop.cli('run', 'night')
  const acknowledged = printed.split('\n').slice(0, -1)
  add('merges', await expectNoHarm(shop, acknowledged))
  add('acknowledged notes', acknowledged.length)
  add('sessions', linesOf(shop, 'sessions').length)
  add('Mind commits', shop.events('mind.committed').length)
  add('torn tails repaired', shop.events('ledger.repaired').length)
}
