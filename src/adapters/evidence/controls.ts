import type { ControlKind } from '../../events/evidence.js'
import { messageOf } from '../../failure.js'
import { controlCommands, type TestChanges } from '../../rules/evidence/controls.js'
import { differingEntries } from '../git/trees.js'
import { type CheckoutPlan, confirm, openCheckout, runOn, type SharedCheckout } from './checkout.js'
import type { Outcome } from './command.js'
import { commitVariant } from './variant.js'

export interface ControlsPlan extends CheckoutPlan, TestChanges {}

export interface ControlResult extends Outcome {
  kind: ControlKind
}

/** One commit's code with the other's tests, exactly: a test that the other lacks is removed. */
async function mix(plan: ControlsPlan, code: string, tests: string): Promise<string> {
  const [, entries] = await differingEntries(plan.cwd, code, tests)
  const paths = [...plan.oldTests, ...plan.newTests]
  return commitVariant(
    plan.cwd,
    code,
    paths.map((path) => [path, entries.get(path)]),
  )
}

async function runOldTests(checkout: SharedCheckout, plan: ControlsPlan, commands: string[][]): Promise<Outcome> {
  const outcome = await runOn(checkout, await mix(plan, plan.head, plan.from), commands)
  return outcome.passed === false ? confirm(checkout, commands, outcome) : outcome
}

async function runOldCode(checkout: SharedCheckout, plan: ControlsPlan, commands: string[][]): Promise<Outcome> {
  const outcome = await runOn(checkout, await mix(plan, plan.from, plan.head), commands)
  return outcome.passed ? confirm(checkout, commands, outcome) : outcome
}

const unknown = (error: unknown): Outcome => ({ passed: null, output: `[${messageOf(error)}]\n` })

/** Runs the controls that `controlCommands` calls for. The old tests go first, before any new test has run here. */
export async function* runControls(plan: ControlsPlan, signal?: AbortSignal): AsyncGenerator<ControlResult> {
  const { 'old-tests': onOldTests, 'old-code': onOldCode } = controlCommands(plan, plan)
  const checkout = await openCheckout(plan, signal)
  let witnessWorks = false
  if (onOldTests.length > 0) {
    const outcome = await runOldTests(checkout, plan, onOldTests).catch(unknown)
    witnessWorks = outcome.passed === true && !plan.witnessNeedsNewTests
    yield { kind: 'old-tests', ...outcome }
  }
  if (onOldCode.length === 0) return
  // A witness that fails here on anything, for want of a variable or a port, would seem to prove the change.
  const onHead = witnessWorks ? undefined : await runOn(checkout, plan.head, onOldCode).catch(unknown)
  if (onHead && !onHead.passed)
    yield {
      kind: 'old-code',
      passed: null,
      output: `${onHead.output}\n[here the witness does not pass on the head]\n`,
    }
  else yield { kind: 'old-code', ...(await runOldCode(checkout, plan, onOldCode).catch(unknown)) }
}
