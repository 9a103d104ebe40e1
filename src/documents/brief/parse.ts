import { type Brief, workerModeSchema } from '../../events/brief.js'
import { laneSchema, taskIdOf, tierSchema } from '../../events/task.js'
import { limits } from '../../limits.js'
import { conflictIn, type Problem, refuseText } from '../problem.js'
import { quoted } from '../spelling.js'
import { checkGroups, checkWindow } from './checks.js'
import { entriesOf, entryOf, type Findings } from './entries.js'
import type { Key } from './keys.js'
import { briefPart, outlineOf } from './outline.js'
import * as read from './readers.js'

export interface ParsedBrief {
  /** Undefined when there are errors. */
  brief: Brief | undefined
  errors: Problem[]
  warnings: Problem[]
  /** Where each key (by its camelCase name) and each named task (by its id) stands. */
  lines: { keys: Map<string, number>; tasks: Map<string, number> }
}

export function parseBrief(record: string, options: { defaultDispatched: string }): ParsedBrief {
  const text = briefPart(record)
  const refusal = refuseText(text, limits.briefBytes, 'Move long notes under a "## " heading.')
  const problem = refusal === undefined ? conflictIn(text) : { line: 1, message: refusal }
  if (problem)
    return { brief: undefined, errors: [problem], warnings: [], lines: { keys: new Map(), tasks: new Map() } }
  const found = entriesOf(outlineOf(text))
  const tasks = namedTasks(found)
  const brief = { ...settings(found, options.defaultDispatched), tasks: tasks.paths }
  checkWindow(found, brief, text.length < record.length)
  checkGroups(found, brief)
  const inOrder = (problems: Problem[]) => problems.toSorted((a, b) => a.line - b.line)
  return {
    brief: found.errors.length === 0 ? brief : undefined,
    errors: inOrder(found.errors),
    warnings: inOrder(found.warnings),
    lines: { keys: keyLines(found), tasks: tasks.lines },
  }
}

function findingsIn(record: string): Findings {
  return entriesOf(outlineOf(briefPart(record).slice(0, limits.briefBytes)))
}

/** The minutes that a record says its review took, whatever else is wrong with it. */
export function recordedReviewMinutes(record: string): number | null {
  return settingOf(findingsIn(record), 'review-minutes-actual', read.recordedMinutes) ?? null
}

/** The times that a record gives for its grant, whatever else is wrong with it. */
export function recordedWindow(record: string): Partial<Pick<Brief, 'dispatched' | 'reviewAt'>> {
  const found = findingsIn(record)
  return { dispatched: settingOf(found, 'dispatched', read.time), reviewAt: settingOf(found, 'review-at', read.time) }
}

function settings(found: Findings, defaultDispatched: string): Brief {
  const get = <T>(name: Key | `${Key}.${string}`, reader: read.Reader<T>) => settingOf(found, name, reader)
  const lanes = get('lanes', read.choices(laneSchema.options)) ?? []
  const packets = get('ral-allowance.packets', read.count(0))
  const partition = get('ral-allowance.partition', read.word)
  const cpuHours = get('ral-allowance.cpu-hours', read.amount)
  const costBudget = get('cost-budget', read.dollars)
  return {
    dispatched: get('dispatched', read.time) ?? defaultDispatched,
    reviewAt: get('review-at', read.time) ?? '',
    issue: get('issue', read.optionalText) ?? null,
    packet: get('packet', read.yesOrNo) ?? false,
    heartAck: get('heart-ack', read.prose) ?? [],
    expectedEffects: get('expected-effects', read.prose) ?? [],
    reviewMinutesActual: get('review-minutes-actual', read.recordedMinutes) ?? null,
    goals: get('goals', read.prose) ?? [],
    tasks: get('tasks', read.paths) ?? [],
    backlog: get('backlog', read.choice(['none', 'fill-idle', 'scoped'] as const)) ?? 'none',
    scoped: {
      epics: get('scoped.epics', read.names) ?? [],
      tags: get('scoped.tags', read.names) ?? [],
      tiers: get('scoped.tiers', read.choices(tierSchema.options)) ?? [],
    },
    exclude: {
      paths: [...(get('exclude', read.paths) ?? []), ...(get('exclude.paths', read.paths) ?? [])],
      epics: get('exclude.epics', read.names) ?? [],
      tags: get('exclude.tags', read.names) ?? [],
    },
    lanes: lanes.length > 0 ? lanes : ['any'],
    reviewMinutes: get('review-minutes', read.minutes) ?? null,
    maxWorkers: get('max-workers', read.count(1)) ?? 2,
    maxSessions: get('max-sessions', read.count(0)) ?? 6,
    mergeCap: get('merge-cap', read.count(0)) ?? 0,
    tokenBudget: get('token-budget', read.count(0)) ?? null,
    ...(costBudget !== undefined && { costBudget }),
    ralAllowance:
      packets === undefined || partition === undefined || cpuHours === undefined
        ? null
        : { packets, partition, cpuHours },
    shadow: get('shadow', read.yesOrNo) ?? false,
    ...(get('stack', read.yesOrNo) && { stack: true }),
    workerMode: get('worker-mode', read.choice(workerModeSchema.options)) ?? null,
    workerBackend: get('worker-backend', read.optionalText) ?? null,
  }
}

/** A key's value. It may be written more than once, but only ever as the same value. */
function settingOf<T>(found: Findings, name: string, reader: read.Reader<T>): T | undefined {
  const complain = (line: number, complaint: string) => {
    found.errors.push({ line, message: `${name.replace('.', ' ')} ${complaint}` })
  }
  const [first, ...repeats] = found.entries
    .filter((entry) => entry.name === name)
    .map((entry) => ({ line: entry.line, value: reader(entry, complain) }))
    .filter(({ value }) => value !== undefined)
  const settled = JSON.stringify(first?.value)
  for (const { line, value } of repeats) {
    if (JSON.stringify(value) !== settled) complain(line, `has two values: here and on line ${first?.line}. Keep one.`)
  }
  return first?.value
}

function namedTasks(found: Findings): { paths: string[]; lines: Map<string, number> } {
  const entry = entryOf(found, 'tasks')
  const named = { paths: [] as string[], lines: new Map<string, number>() }
  for (const { line, text } of entry ? read.pathsIn(entry) : []) {
    const earlier = named.lines.get(taskIdOf(text))
    if (earlier === undefined) {
      named.paths.push(text)
      named.lines.set(taskIdOf(text), line)
    } else {
      found.warnings.push({ line, message: `${quoted(taskIdOf(text))} is named on line ${earlier} too. It runs once.` })
    }
  }
  return named
}

function keyLines(found: Findings): Map<string, number> {
  const camelCase = (name: string) => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())
  return new Map(found.entries.toReversed().map(({ name, line }) => [camelCase(name), line]))
}
