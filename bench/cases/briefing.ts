import { mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { openLedger } from '../../dist/index.js'
import { briefOf, event, holder, host, landed, mergeable, opened, reserved } from '../../test/support/story.js'
import { inBatches } from '../ledgers.js'
import { type Case, interleave, ratio, scratch } from '../measure.js'
import { executable } from '../workplace.js'

const days = 365
const slugs = Array.from({ length: 10 }, (_, index) => `job-${index}`)
const usage = { tokens: 1000, cacheReadTokens: null, costUsd: 0.1 }
const slotOf = (day: number) => new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10)
const tasksOf = (day: number) => [0, 1, 2].map((task) => `task_${day}_${task}`)

function put(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}

async function write(path: string, events: { type: string; data: object }[]): Promise<void> {
  const ledger = await openLedger(path)
  for (const batch of inBatches(events))
    await ledger.append(batch.map(({ type, data }) => ({ type, data, actor: `watcher@${host}` })))
  await ledger.close()
}

/** Three tasks, merged and reviewed, but for the last night's, which wait. */
function shiftOf(day: number) {
  const [first, ...rest] = opened({ tasks: tasksOf(day) })
  const settled = tasksOf(day).flatMap((task) => [...reserved(task), ...landed(task)])
  return [
    { ...first, data: { ...first.data, slot: slotOf(day) } },
    ...rest,
    ...tasksOf(day).flatMap((task) => mergeable(task)),
    ...(day < days - 1 ? settled : []),
    event('shift.closed', { reason: 'done' }),
    ...(day < days - 1 ? [event('review.recorded', { minutes: 5 })] : []),
  ]
}

function dayAtHome(mind: string, day: number) {
  const [slot, item] = [slotOf(day), day + 1]
  const evidence = { kind: 'idea', text: `idea ${day}`, origin: 'you', voice: `${day}`, repos: [], outputs: [] }
  const runs = slugs.flatMap((slug) => {
    const run = { mind, slug, run: `${slug}-${day}`.padStart(26, '0') }
    const document = `automations/output/${slug}/${slot}.md`
    return [
      event('run.granted', { ...run, title: slug, fire: null, fingerprint: 'f', supervisor: holder() }),
      event('run.spawned', { ...run, process: holder(2) }),
      event('run.ended', { ...run, status: 'ok', reason: 'Nothing has changed since the last run.', usage, document }),
      event('session.reflected', { mind, session: run.run }),
    ]
  })
  return [
    event('shift.claimed', { slot, mind, brief: `batches/${slot}.md`, config: null, shared: false, grant: briefOf() }),
    event('shift.released', { slot }),
    event('item.added', { mind, item, topic: item, evidence }),
    ...runs,
  ]
}

/** A Mind and a home after a year of nights. */
async function yearOfHistory(): Promise<{ mind: string; home: string }> {
  const [mind, home] = [realpathSync(scratch()), scratch()]
  await execa('git', ['init', '--quiet', mind])
  put(join(mind, 'shiftledger.yaml'), 'agents:\n  worker: { kind: claude }\n')
  for (const slug of slugs) put(join(mind, `automations/${slug}.md`), `---\ntitle: ${slug}\n---\n## Prompt\nLook.\n`)
  const all = Array.from({ length: days }, (_, day) => day)
  for (const day of all) {
    await write(join(home, slotOf(day), 'leases', 'ledger.jsonl'), shiftOf(day))
    put(join(mind, `batches/${slotOf(day)}.md`), '# Batch\n')
    const folder = day < days - 1 ? `complete/${slotOf(day).slice(0, 7).replace('-', '/')}` : 'active'
    for (const task of tasksOf(day)) put(join(mind, folder, `${task}.md`), `# ${task}\n`)
    if (day < 100) put(join(mind, `draft/later_${day}.md`), `# Later ${day}\n`)
  }
  const registered = event('mind.registered', { mind, config: null })
  await write(join(home, 'ledger.jsonl'), [registered, ...all.flatMap((day) => dayAtHome(mind, day))])
  return { mind, home }
}

const env = { LC_ALL: 'C' }

/** What a program spent in user and system mode, as the shell reports it. Other work on the machine hardly moves it. */
async function cpuMilliseconds(command: string[]): Promise<number> {
  const { stderr } = await execa('bash', ['-c', 'TIMEFORMAT="%3U %3S"; time "$@"', 'bash', ...command], { env })
  const [user, system] = stderr.split(' ').map(Number)
  return 1000 * (user + system)
}

export const briefing: Case = async ({ rounds }) => {
  const { mind, home } = await yearOfHistory()
  const bare = [process.execPath, '-e', '0']
  const hook = [process.execPath, executable, 'hook', 'session-start', '--home', home, '--mind', mind]
  const figures = await interleave(rounds, { bare: () => cpuMilliseconds(bare), hook: () => cpuMilliseconds(hook) })
  return [{ work: 'The session-start hook', ...ratio(figures.hook, figures.bare, '`node -e 0`', 'ms of CPU') }]
}
