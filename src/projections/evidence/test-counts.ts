import type { TestCounts } from '../../events/evidence.js'
import { linesOf } from './lines.js'

type Summary = {
  /** The first group is a list of counts, each with its word. */
  line: RegExp
  /** It counts only in an output that has such a line. */
  needs?: RegExp
}

/** Go has no row: it prints no summary, and without `-v` it names only the tests that fail. */
const SUMMARIES: Record<string, Summary> = {
  nodeOrTape: { line: /^[#ℹ] ((?:pass|fail|cancelled|skip|skipped|todo) +\d+)$/ },
  jest: { line: /^Tests: +((?:\d+ \w+, )*\d+ total)$/ },
  vitest: { line: /^ +Tests {2}(no tests$|\d[\w |]*(?= \(\d+\)$))/ },
  mocha: { line: /^ {2}(\d+ (?:passing|failing|pending))(?: \(\w+\))?$/, needs: /^ {2}\d+ passing \(/ },
  pytest: {
    line: /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|xfailed|xpassed|deselected|error|warning)[\w ,]*) in [\d.]+s\b/,
  },
  cargo: { line: /^test result: \w+\. (\d+ passed; \d+ failed; \d+ ignored)/ },
  // `mvn -q` prints the total of a failing run only, and never this heading.
  surefire: {
    line: /^(?:\[[A-Z]+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$/,
    needs: /^(?:\[INFO\] )?Results ?:$/,
  },
}

/** pytest's `error` is left out: it is a file or a fixture, and would make a failing run look the larger. */
const WORDS: Record<keyof TestCounts | 'total', string[]> = {
  passed: ['pass', 'passed', 'passing', 'xpassed'],
  failed: ['fail', 'failed', 'failing', 'cancelled', 'Failures', 'Errors'],
  skipped: ['skip', 'skipped', 'Skipped', 'pending', 'todo', 'ignored', 'xfailed', 'expected fail'],
  total: ['Tests run'],
}

/** Failures that a summary counts on top of their tests: Mocha's closing hooks and pytest's subtests. */
const NOT_A_TEST = /^(?: +(?:\d+\) )?"after (?:each|all)" hook.*:$|SUBFAILED[[(])/

const LINE_CHARS = 300

/** The sum of the runners' own summaries, or undefined when there is none. */
export function testCountsOf(output: string): TestCounts | undefined {
  const lines = linesOf(output).filter((line) => line.length <= LINE_CHARS)
  const summaries = Object.values(SUMMARIES)
    .filter(({ needs }) => !needs || lines.some((line) => needs.test(line)))
    .flatMap((summary) => lines.flatMap((line) => summary.line.exec(line)?.[1] ?? []))
    .map(countsIn)
  if (summaries.length === 0) return undefined
  const sum = (outcome: keyof TestCounts) => summaries.reduce((total, counts) => total + counts[outcome], 0)
  const extra = lines.filter((line) => NOT_A_TEST.test(line)).length
  return { passed: sum('passed'), failed: Math.max(0, sum('failed') - extra), skipped: sum('skipped') }
}

function countsIn(summary: string): TestCounts {
  const count = (words: string[]) =>
    summary
      .split(/[,;|]/)
      .filter((part) => words.includes(part.replace(/[\d:]/g, '').trim()))
      .reduce((total, part) => total + Number(part.replace(/\D/g, '')), 0)
  const [failed, skipped] = [count(WORDS.failed), count(WORDS.skipped)]
  return { passed: count(WORDS.passed) + Math.max(0, count(WORDS.total) - failed - skipped), failed, skipped }
}
