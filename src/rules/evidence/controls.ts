import { isDeepStrictEqual } from 'node:util'
import type { ControlKind, Inspection } from '../../events/evidence.js'
import type { Classification, Commands } from './classify.js'
import { runsWholeSuite } from './selection.js'

export type TestChanges = Pick<Classification, 'oldTests' | 'newTests' | 'witnessNeedsNewTests' | 'baseHasTests'>

/** The witness, then the check, unless that is the same command. */
export function commandsOf({ witness, check }: Commands): string[][] {
  if (witness === undefined) return check ? [check] : []
  const command = ['sh', '-c', witness]
  const isSame = [command, witness.trim().split(/ +/)].some((words) => isDeepStrictEqual(words, check))
  return check && !isSame ? [command, check] : [command]
}

export function isWitnessTheCheck(commands: Commands): boolean {
  return commands.witness !== undefined && !!commands.check && commandsOf(commands).length === 1
}

/**
 * What each control runs. One with no commands could tell nothing, and is not run.
 * A new test file alone calls for the old tests too: a new conftest.py, mock or TestMain can switch them off.
 */
export function controlCommands(tests: TestChanges, { witness, check }: Commands): Record<ControlKind, string[][]> {
  const differ = tests.baseHasTests && tests.oldTests.length + tests.newTests.length > 0
  return {
    'old-tests': differ ? commandsOf({ witness: tests.witnessNeedsNewTests ? undefined : witness, check }) : [],
    'old-code': commandsOf({ witness }),
  }
}

export function witnessScopeOf(tests: TestChanges, { witness }: Commands): Inspection['witnessScope'] {
  if (witness === undefined) return undefined
  if (tests.witnessNeedsNewTests) return 'new-tests'
  return runsWholeSuite(witness) ? 'suite' : 'part'
}
