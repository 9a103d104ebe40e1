/** How a tool prints a failure. A pattern sees one line; it is anchored, so that it takes one pass over it. */
export type Format = {
  /** A failure's first line. It may give its `name` and the start of its `error`. */
  opens: RegExp
  /** The first line that is no longer part of it. */
  ends: RegExp
  /** Nothing opens before such a line. */
  after?: RegExp
  /** Passing tests open too: only those that such a line gives the `name` of have failed. */
  verdict?: RegExp
  /** The name goes on to the first such line. */
  nameEnds?: RegExp
  /** What comes before such a line, if there is one, is the test's own printing. */
  errorStarts?: RegExp
  /** Tests with the same error are listed together above it. */
  groups?: boolean
  /** Taken out of every line. */
  omits?: RegExp
  /** Python's order: the stack runs from the outside in, and only such lines are the error. */
  errorLast?: RegExp
}

const PYTHON_ERROR = /^(?!Traceback |During handling |The above exception )(\S.*)/
const GO_CALLS = /^(?:goroutine \d+ .*|[^\s(]+\(.*\)$)/

export const TEST_RUNNERS: Record<string, Format> = {
  tap: {
    opens: /^\s*not ok\b(?!.*# (?:TODO|SKIP))(?: \d+)?(?: -)? ?(?<name>.*)/i,
    ends: /^\s*(?:\.\.\.$|(?:not )?ok\b|1\.\.\d|# (?:Subtest|tests)\b)/,
    omits:
      /^\s*(?:---$|(?:duration_ms|type|location|failureType|exitCode|signal|code|name|operator):.*|error: '\d+ subtests? failed'|(?:error|stack): (?:[|>]-?$|['"])?|# )|['"]$(?<=^ *error: ['"].*)/g,
  },
  nodeSpec: {
    opens: /^\s*✖ (?<name>.*) \([\d.]+ms\)$/,
    ends: /^(?:\S|\s*[✔✖▶﹣ℹ⚠] )/,
  },
  jest: {
    opens: /^ {2}● (?!Console$)(?<name>.*)/,
    ends: /^(?:\S| (?:PASS|FAIL) | {2}● )/,
    omits: /^ +\d* \|.*/,
  },
  vitest: {
    opens: /^ FAIL {2}(?<name>.* > .*|.*(?= \[ ))/,
    ends: /^(?:⎯| Test Files )/,
    groups: true,
  },
  mocha: {
    after: /^ {2}\d+ failing$/,
    opens: /^ {2}\d+\) (?<name>.*)/,
    nameEnds: /:$/,
    ends: /^ {2}\d+ passing /,
  },
  pytest: {
    after: /^=+ (?:FAILURES|ERRORS) =+$/,
    opens: /^_+ (?!_ )(?<name>.*) _+$/,
    ends: /^(?:=+ |-+ Captured )/,
    errorLast: /^E (.*)/,
  },
  unittest: {
    opens: /^(?:FAIL|ERROR): (?<name>\w+ \([\w.]+\).*)/,
    ends: /^(?:={70}|Ran \d+ tests? )/,
    omits: /^-{70}$/,
    errorLast: PYTHON_ERROR,
  },
  go: {
    opens: /^(?:\s*--- FAIL:|=== (?:RUN|CONT|NAME)) +(?<name>\S+)/,
    verdict: /^\s*--- FAIL: (?<name>\S+)/,
    ends: /^(?:\s*--- (?:PASS|SKIP)|=== |FAIL\b|PASS$|ok\s)/,
    omits: GO_CALLS,
  },
  cargo: {
    opens: /^---- (?<name>.*) stdout ----$/,
    errorStarts: /^(?:thread '.* panicked at |Error: )/,
    ends: /^(?:failures:|stack backtrace:|note: run with `RUST_BACKTRACE|test result: )/,
  },
  surefire: {
    opens:
      /^(?:\[ERROR\] )?(?!.*Tests run: )(?<name>\S.*?)(?: --| ) Time elapsed: [\d.,]+ s(?:ec)? +<<< (?:FAILURE|ERROR)!$/,
    ends: /^(?:\[(?:INFO|WARNING|ERROR)\]|Running |Results ?:)/,
  },
}

/** Shorter than the runner's report, and so read only where that is turned off. */
export const SHORT_REPORTS: Record<string, Format> = {
  pytest: {
    after: /^=+ short test summary info =+$/,
    opens: /^(?:FAILED|ERROR) (?<name>.*?)(?: - (?<error>.*))?$/,
    ends: /^/,
  },
}

export const COMPILERS: Record<string, Format> = {
  tsc: {
    opens: /^(?:(?<name>\S+(?:\(\d+,\d+\)|:\d+:\d+))(?::| -) )?(?<error>error TS\d+: .*)/,
    ends: /^(?! {2,}[A-Z])/,
  },
  gcc: {
    opens: /^(?<name>[^\s:]+:\d+(?::\d+)?): (?<error>(?:fatal )?error: .*)/,
    ends: /^(?! +\d* \|)/,
  },
  rustc: {
    opens: /^(?<error>error(?:\[E\d+\])?: .*)/,
    ends: /^(?![ \d]+(?:\||= |--> ))/,
  },
  go: {
    opens: /^(?:vet: )?(?<name>[^\s:]+\.go:\d+:\d+): (?<error>.*)/,
    ends: /^(?!\t)/,
  },
  maven: {
    opens: /^\[ERROR\] (?<name>[^\s:]+:\[\d+,\d+\]) (?<error>.*)/,
    ends: /^(?! {2})/,
  },
}

export const STACK_TRACES: Record<string, Format> = {
  nodeOrJava: {
    opens: /^(?:Exception in thread "[^"]*" )?(?<error>[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::.*)?)$/,
    ends: /^Node\.js v\d/,
  },
  python: {
    opens: /^Traceback \(most recent call last\):$/,
    ends: /^(?:During handling|The above exception) /,
    errorLast: PYTHON_ERROR,
  },
  panic: {
    opens: /^(?<error>panic: .*)/,
    ends: /^(?:FAIL\b|exit status )/,
    omits: GO_CALLS,
  },
}

/** A line of a stack, without its indent. The first group says where. */
export const FRAMES = [
  /^(?:at|❯) (.*[\d)])(?: \{)?$/,
  /^-->\s(.*)/,
  /^((?:[\w.<>$]+ ){0,3}\(?[^\s(]+:\d+:\d+\)?)$/,
  /^File ("[^"]*", line \d+.*)/,
  /^([^\s:]+\.py:\d+):(?: in \S+| \w+)?$/,
  /^((?:file:)?\/[^\s:]+:\d+)(?: \+0x\w+)?$/,
  /^thread '[^']*'(?: \(\d+\))? panicked at (.*):$/,
]

/** A frame of the language, a dependency or the test framework. */
export const FOREIGN_FRAME =
  /\bnode:|node_modules\/|-packages\/|\/lib\/python\d|"<frozen |\/rustc\/|\/\.cargo\/|\/pkg\/mod\/|\/src\/(?:runtime|testing|reflect)\/|^(?:javax?|jdk|sun|kotlin|junit|org\.(?:junit|opentest4j|hamcrest|assertj|mockito|apache\.maven|springframework))\./
