import { filesOfCommand, filesOfConfiguration } from './command-files.js'
import * as conventions from './conventions.js'
import { byConvention, byGlobs, type Matcher } from './globs.js'
import { compareManifests, isManifest } from './manifests.js'
import { needsNewTests } from './selection.js'
import { isNamedLikeTest } from './test-names.js'
import { aliasesIn, isWithin, linkMode, submoduleMode, type Tree } from './tree.js'
import { isWeakened } from './weakening.js'

export interface Change {
  base: Tree
  head: Tree
  /** Every path that differs. A renamed file is listed under both its names. */
  paths: string[]
}

export interface Commands {
  /** The subfolder in which they start, if any. */
  folder?: string
  /** A shell command. A witness that needs an agent is left out. */
  witness?: string
  check?: string[]
  setup?: string[]
}

export interface EvidenceSettings extends Commands {
  tests: readonly string[]
  guarded: readonly string[]
}

export interface Classification {
  guarded: { path: string; why: string }[]
  /** Changed, renamed or deleted. */
  oldTests: string[]
  newTests: string[]
  /** The old tests that lost or changed a line, or gained a way to be skipped. */
  weakened: string[]
  /** The new test files that could switch the old tests off. */
  newSetup: string[]
  code: string[]
  dependenciesChanged: boolean
  witnessNeedsNewTests: boolean
  baseHasTests: boolean
}

type Guard = [why: string, matches: Matcher]

const isConventionalTest = byConvention(conventions.tests)
const isFixture = byConvention(conventions.fixtures)
const isTestSetup = byConvention(conventions.testSetup)
const isLockfile = byConvention(conventions.lockfiles)
const isRunnerConfiguration = byConvention(conventions.runnerConfiguration)
const conventionalGuards = Object.entries(conventions.guarded).map(([why, globs]): Guard => [why, byConvention(globs)])

/** Whether a change to this file may call for another `setup`. */
export function declaresDependencies(path: string): boolean {
  return (isLockfile(path) || isManifest(path)) && !isFixture(path)
}

function commandGuards(base: Tree, { folder, witness, check, setup }: Commands): Guard[] {
  const commands = { witness: witness === undefined ? undefined : ['sh', '-c', witness], check, setup }
  const loaded = [...base.modes.keys()]
    .filter(isRunnerConfiguration)
    .flatMap((path) => filesOfConfiguration(base, path))
  return [
    ...Object.entries(commands).flatMap(([name, command]): Guard[] => {
      const { runs, shadows } = filesOfCommand(base, command ?? [], folder)
      return [
        [`the ${name} runs it`, (path) => runs.has(path)],
        [
          `it takes the place of what the ${name} runs`,
          (path) => [...shadows].some((shadow) => isWithin(path, shadow)),
        ],
      ]
    }),
    ["a test runner's configuration loads it", (path) => loaded.includes(path)],
  ]
}

/** What has no content of its own to judge. */
function whyOpaque({ base, head }: Change, path: string): string | undefined {
  if (path.includes('\ufffd')) return 'its name is not UTF-8'
  if ([base, head].some(({ modes }) => modes.get(path) === submoduleMode)) return 'it is a submodule'
  return head.modes.get(path) === linkMode ? 'it is a symbolic link' : undefined
}

/** What is guarded at the top of a repo is guarded at the top of a project in its subfolder. */
function whyGuardedInProject(path: string, folder: string): string | undefined {
  if (!isWithin(path, folder)) return undefined
  return conventionalGuards.find(([, matches]) => matches(path.slice(folder.length + 1)))?.[0]
}

function setsUpTests(tree: Tree, path: string): boolean {
  if (path.endsWith('.go')) return /\bTestMain\b/.test(tree.read(path) ?? 'TestMain')
  return isTestSetup(path) && tree.read(path) !== ''
}

/** Sorts a change's files into guarded ones, tests and code. Only the base has a say in what is which. */
export function classifyChange(change: Change, settings: EvidenceSettings): Classification {
  const { base, head, paths } = change
  const { folder = '' } = settings
  const namesOf = aliasesIn(base)
  const [isListedGuarded, isListedTest] = [byGlobs(settings.guarded), byGlobs(settings.tests)]
  const isKnownTest = (name: string): boolean => isConventionalTest(name) || isListedTest(name)
  const isTest = (path: string): boolean => namesOf(path).some((name) => isKnownTest(name) || isNamedLikeTest(name))
  const runGuards = commandGuards(base, settings)
  const textOf = (tree: Tree, path: string): string | undefined => (tree.modes.has(path) ? tree.read(path) : '')
  const manifests = new Map(
    paths
      .filter((path) => isManifest(path) && !isFixture(path))
      .map((path) => [path, compareManifests(path, textOf(base, path), textOf(head, path))]),
  )

  function whyGuarded(path: string): string | undefined {
    const names = namesOf(path)
    if (names.some(isListedGuarded)) return 'the repo lists it under "guarded"'
    const opaque = whyOpaque(change, path)
    if (opaque || names.every(isFixture)) return opaque
    // Dependencies are the worker's to change, even in a build file, but not inside an installed package.
    if (manifests.has(path) && !path.includes('node_modules/')) return manifests.get(path)?.why
    if (names.slice(1).some(isManifest)) return 'a manifest links to it'
    // A name alone does not free a script that a command runs, such as `run-tests.sh`.
    const guards = names.some(isKnownTest) ? conventionalGuards : [...conventionalGuards, ...runGuards]
    return guards.find(([, matches]) => names.some(matches))?.[0] ?? whyGuardedInProject(path, folder)
  }

  const reasons = paths.map((path) => ({ path, why: whyGuarded(path) }))
  const rest = reasons.filter(({ why }) => why === undefined).map(({ path }) => path)
  const tests = new Set(rest.filter((path) => isTest(path) && !declaresDependencies(path)))
  const oldTests = [...tests].filter((path) => base.modes.has(path))
  const newTests = [...tests].filter((path) => !base.modes.has(path))
  const oldSuite = { tree: base, paths: [...base.modes.keys()].filter(isTest) }
  const changedSuite = { tree: head, paths: [...tests].filter((path) => head.modes.has(path)) }
  return {
    guarded: reasons.flatMap(({ path, why }) => (why === undefined ? [] : [{ path, why }])),
    oldTests,
    newTests,
    weakened: oldTests.filter(
      (path) => base.modes.get(path) !== head.modes.get(path) || isWeakened(path, base.read(path), head.read(path)),
    ),
    newSetup: oldSuite.paths.length > 0 ? newTests.filter((path) => setsUpTests(head, path)) : [],
    code: rest.filter((path) => !tests.has(path)),
    dependenciesChanged: paths.some(
      (path) => declaresDependencies(path) && (manifests.get(path)?.dependenciesChanged ?? true),
    ),
    witnessNeedsNewTests: needsNewTests(settings.witness ?? '', oldSuite, changedSuite, folder),
    baseHasTests: oldSuite.paths.length > 0,
  }
}
