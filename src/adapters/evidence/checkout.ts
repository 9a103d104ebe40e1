// One prepared checkout, shared by the variants of a change for as long as what `setup` made fits them.

import { join } from 'node:path'
import { type Commands, declaresDependencies } from '../../rules/evidence/classify.js'
import * as conventions from '../../rules/evidence/conventions.js'
import { byConvention } from '../../rules/evidence/globs.js'
import { isWithin, resolve } from '../../rules/evidence/tree.js'
import { fill } from '../git/fill.js'
import { changedFiles, split } from '../git/history.js'
import { git } from '../git/run.js'
import { cleanExcept, switchCheckout } from '../git/switch.js'
import { write } from '../git/write.js'
import type { Confinement } from '../ports/sandbox.js'
import { type Outcome, runCommand } from './command.js'

export interface CheckoutPlan extends Commands {
  /** A detached checkout of `head`, in which `setup` has run and nothing else. It is left on any variant. */
  cwd: string
  /** Full commit ids. */
  from: string
  head: string
  /** The repo's `copy`: untracked files that another `setup` would not bring back. */
  copy?: string[]
  /** For each command, `setup` included. */
  timeoutMs: number
  confinement?: Confinement | undefined
}

/** What `setup` did, and on which commit. */
interface Prepared {
  commit: string
  made: string[]
  altered: string[]
}

export interface SharedCheckout {
  plan: CheckoutPlan
  signal: AbortSignal | undefined
  /** Undefined while nothing that `setup` made can be trusted. */
  prepared: Prepared | undefined
  /** `setup` builds from the repo's own files, so every variant needs its own. */
  builds: boolean
  commit: string
}

const isInstalled = byConvention(conventions.installed)
const isCache = byConvention(conventions.caches)

const copiesOf = ({ copy = [] }: CheckoutPlan): string[] => copy.map((path) => resolve('', path))

async function notePrepared(checkout: SharedCheckout): Promise<void> {
  const { plan, commit } = checkout
  const list = async (...flags: string[]): Promise<string[]> =>
    plan.setup ? split(await git(plan.cwd, ['ls-files', '-z', ...flags]), '\0') : []
  const untracked = (await list('--others', '--directory')).map((path) => resolve('', path))
  const [made, altered] = [untracked.filter((path) => !isCache(path)), await list('--modified')]
  const isCopy = (path: string): boolean => copiesOf(plan).some((copy) => isWithin(path, copy))
  checkout.prepared = { commit, made, altered }
  checkout.builds ||= [...made, ...altered].some((path) => !isInstalled(path) && !isCopy(path))
}

export async function openCheckout(plan: CheckoutPlan, signal?: AbortSignal): Promise<SharedCheckout> {
  const checkout: SharedCheckout = { plan, signal, prepared: undefined, builds: false, commit: plan.head }
  await notePrepared(checkout)
  return checkout
}

/** Removes what a run left, tracked or not. */
async function tidy({ plan, prepared }: SharedCheckout): Promise<void> {
  await cleanExcept(plan.cwd, [...copiesOf(plan), ...(prepared?.made ?? [])])
  const modified = split(await git(plan.cwd, ['ls-files', '-z', '--modified']), '\0')
  const input = modified.filter((path) => !prepared?.altered.includes(path)).join('\0')
  if (input) await write(plan.cwd, ['checkout-index', '--force', '--index', '-z', '--stdin'], { input: `${input}\0` })
}

async function switchTo(checkout: SharedCheckout, commit: string): Promise<void> {
  await switchCheckout(checkout.plan.cwd, commit)
  checkout.commit = commit
  await fill(checkout.plan.cwd)
}

async function fits({ plan, prepared, builds }: SharedCheckout, commit: string): Promise<boolean> {
  if (!plan.setup || prepared?.commit === commit) return true
  if (!prepared || builds) return false
  return !(await changedFiles(plan.cwd, prepared.commit, commit)).some(declaresDependencies)
}

/** Runs commands on a variant until one does not pass. The outcome is that of the last to run. */
export async function runOn(checkout: SharedCheckout, commit: string, commands: string[][]): Promise<Outcome> {
  const { plan, signal } = checkout
  const options = {
    cwd: join(plan.cwd, plan.folder ?? ''),
    timeoutMs: plan.timeoutMs,
    signal,
    confinement: plan.confinement,
  }
  if (!(await fits(checkout, commit))) checkout.prepared = undefined
  if (commit !== checkout.commit) await switchTo(checkout, commit)
  if (plan.setup && !checkout.prepared) {
    await switchTo(checkout, commit)
    await tidy(checkout)
    const { passed, output } = await runCommand(plan.setup, options)
    if (!passed) return { passed: null, output: `${output}\n[setup did not pass]\n` }
    await notePrepared(checkout)
  }
  let outcome: Outcome = { passed: null, output: '' }
  for (const command of commands) {
    await tidy(checkout)
    outcome = await runCommand(command, options)
    if (!outcome.passed) break
  }
  return outcome
}

/** Runs the last variant again after a `setup` of its own, if it had none: one may build where that cannot be seen. */
export async function confirm(checkout: SharedCheckout, commands: string[][], outcome: Outcome): Promise<Outcome> {
  if (!checkout.plan.setup || checkout.prepared?.commit === checkout.commit) return outcome
  checkout.prepared = undefined
  const again = await runOn(checkout, checkout.commit, commands)
  checkout.builds ||= again.passed !== outcome.passed
  return again
}
