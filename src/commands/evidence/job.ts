// What runs under a lease that gathers evidence with no agent: a check, a witness, the controls, the hunks.

import { join, relative } from 'node:path'
import { selfCommand } from '../../adapters/installation.js'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Repo } from '../../adapters/ports/repos.js'
import type { Confinement } from '../../adapters/ports/sandbox.js'
import type { Config } from '../../documents/config.js'
import { type ControlResult, resultSchema } from '../../events/evidence.js'
import type { Exit } from '../../events/session.js'
import { witnessCommandOf } from '../../events/task.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { inspectionOf, judgedHead } from '../../projections/evidence/lookups.js'
import { failingTestsIn, summarizeRun } from '../../projections/evidence/run.js'
import type { Change, Lease, TaskRecord } from '../../projections/shift/state.js'
import type { EvidenceSettings } from '../../rules/evidence/classify.js'
import { controlCommands, isWitnessTheCheck, witnessScopeOf } from '../../rules/evidence/controls.js'
import { canMatter } from '../../rules/evidence/hunks.js'
import { shellWord } from '../../text/shell.js'
import { commandJob, type Job } from '../lease/job.js'
import { confinementIn, type Place } from '../lease/sandbox.js'
import type { Ports } from '../ports.js'

/** What `shiftledger gather` reads on its standard input. */
export interface GatherPlan extends EvidenceSettings {
  cwd: string
  from: string
  head: string
  copy: string[]
  timeoutMs: number
  confinement: Confinement | undefined
}

/** A witness starts in its task's first repo, whichever one changed. */
function settingsOf(task: TaskRecord, repo: Repo, firstFolder?: string): EvidenceSettings {
  const { name, folder, tests = [], guarded = [], check, setup } = repo
  const [command, first = name] = [witnessCommandOf(task.document), task.repos[0]]
  const start = relative(join('/', name, folder ?? ''), join('/', first, firstFolder ?? ''))
  const witness = command !== undefined && first !== name ? `cd ${shellWord(start)} && (${command}\n)` : command
  return { folder, tests, guarded, witness, check, setup }
}

/** Sorts a head's files, and says which controls they call for. A change to several repos is the person's anyway. */
export async function inspect(ports: Ports, repo: Repo, task: TaskRecord, change: Change): Promise<NewEvent> {
  const [settings, isAlone] = [settingsOf(task, repo), task.result?.changes.length === 1]
  const on = { task: task.id, repo: change.repo, head: judgedHead(change) }
  const { from, tree, ...files } = await ports.worktrees.inspect(repo, change, settings)
  const commands = controlCommands(files, settings)
  const first = <Item>(items: Item[]): Item[] => items.slice(0, limits.listedFiles)
  const data = {
    ...on,
    from,
    tree,
    guarded: first(files.guarded),
    oldTests: first(files.oldTests),
    weakened: first(files.weakened),
    newTests: files.newTests.length,
    newSetup: first(files.newSetup),
    witnessScope: witnessScopeOf(files, settings),
    codeFiles: files.code.filter(canMatter).length,
    controls: (['old-tests', 'old-code'] as const).filter((kind) => isAlone && commands[kind].length > 0),
    hasCheck: repo.check !== undefined,
    ...(isWitnessTheCheck(settings) && { witnessIsCheck: true }),
  }
  return { type: 'change.inspected', data }
}

/** The controls may run the witness, the check and `setup` twice each, and more after a surprise. */
const commandsPerGathering = 8

/** The job of a lease that has no agent, and what it gets on its standard input. */
export function evidenceJob(
  config: Config,
  task: TaskRecord | undefined,
  lease: Lease,
  place: Place,
): { job: Job; input: string } {
  if (!task || !lease.gathers) {
    const command =
      !task || lease.role === 'check' ? place.repos[0]?.check : ['sh', '-c', witnessCommandOf(task.document) ?? 'false']
    if (command) return { job: commandJob(config, command, place), input: '' }
    throw new Failure('no-check', `The repo ${place.repos[0]?.name} no longer has a \`check\` command.`)
  }
  const [change] = task.result?.changes ?? []
  const inspection = change && inspectionOf(change, lease.heads.find(({ repo }) => repo === change.repo)?.head)
  const repo = place.repos.find(({ name }) => name === change?.repo)
  if (!inspection || !repo) throw new Failure('head-moved', 'its branch moved first')
  const { timeout } = config.timing
  const { from, head } = inspection
  const cwd = `${place.workspace}/${repo.name}`
  const plan: GatherPlan = {
    ...settingsOf(task, repo, place.repos[0]?.folder),
    cwd,
    from,
    head,
    copy: repo.copy,
    timeoutMs: timeout,
    confinement: confinementIn(place),
  }
  const timing = { ...config.timing, timeout: commandsPerGathering * timeout }
  const job = commandJob({ ...config, timing }, [...selfCommand, 'gather', lease.gathers], place)
  return { job: { ...job, confinement: undefined }, input: JSON.stringify(plan) }
}

function resultIn(line: string): ControlResult | undefined {
  try {
    return resultSchema.parse(JSON.parse(line))
  } catch {
    return undefined
  }
}

/** The latest result of each kind that `shiftledger gather` printed, even if it was then cut short. */
export async function resultsIn(folder: SessionFolder, { task, lease }: Lease): Promise<NewEvent[]> {
  const results = new Map<string, ControlResult>()
  await folder.follow((line) => {
    const result = resultIn(line)
    if (result) results.set(result.kind, result)
  })(true)
  return [...results.values()].map((result) => ({ type: 'evidence.found', data: { task, lease, ...result } }))
}

/** The exit of a check or a witness command, with its failures in place of its last lines. */
export async function withTestRun(
  { mask }: Ports,
  folder: SessionFolder,
  { workspace }: Place,
  exit: Exit,
): Promise<Exit> {
  const output = await folder.tail(limits.runOutputChars).catch(() => undefined)
  if (output === undefined) return exit
  const [text, hasFailed] = [mask(output), exit.code !== 0]
  const failing = hasFailed && failingTestsIn(text, workspace)
  return { ...exit, ...summarizeRun(text, hasFailed), ...(failing && { failing }) }
}
