// How the usual programs are told what to run. A pattern matches a whole name or option.

export const shells = /^(?:sh|bash|dash|zsh|ksh|source|\.)$/
export const interpreters = /^(?:node|tsx|ts-node|deno|bun|python[\d.]*|pypy3?|ruby|perl|php|Rscript|lua|coverage)$/
export const scriptRunners = /^(?:npm|pnpm|yarn|bun|npm-run-all|run-s|run-p|turbo|lerna|nx)$/
export const makes = /^g?make$/

/** They run the files that they are given. */
export const testRunners = /^(?:pytest|py\.test|jest|vitest|mocha|ava|tap|tape|bats|rspec)$/
/** With one of these, a test runner's operands are the code under test. */
export const takesCode = /^(?:related|--findRelatedTests|--doctest-modules)$/

/** They run the command that follows their own options. The shell's keywords are among them. */
export const wrappers =
  /^(?:[!{]|if|then|elif|else|while|until|do|time|exec|command|env|cross-env|dotenv|nice|nohup|timeout|xargs|xvfb-run|npx|bunx|uvx|uv|poetry|pipenv|pdm|hatch|bundle|nyc|c8)$/
/** What may stand between a wrapper and its command, besides options: a verb, a variable or a duration. */
export const wrapperWords = /^(?:run|exec|x|dlx|\w+=.*|[\d.]+[smh]?)$/s

/** Options whose value is a file that is loaded, whatever the program. */
export const loadingOptions =
  /^--(?:config(?:-?file)?|rcfile|settings|project|require|import|(?:experimental-)?loader|preload|env-file|init-script|setup\w*|globalSetup|(?:test-)?reporter)$/i
/** The same, where the option means something else to other programs. */
export const shortLoadingOptions: [program: RegExp, option: RegExp][] = [
  [/^(?:pytest|py\.test|jest|vitest|eslint|playwright|tox|golangci-lint)$/, /^-c$/],
  [/^(?:node|tsx|ts-node|mocha|ruby)$/, /^-r$/],
  [/^tsc$/, /^-p$/],
  [/^(?:g?awk|sed|jq)$/, /^-f$/],
  [/^mvnw?$/, /^-[fs]$/],
  [/^gradlew?$/, /^-[Ib]$/],
]

/** Options whose value is the next word, which is then no script or command. */
export const valuedOptions =
  /^(?:-[rWX]|-[euvx]*o|--(?:cov|ignore|deselect|with|extra|group|package|python|source|conditions|signal))$/
export const folderOptions = /^(?:-C|--(?:prefix|dir|cwd|directory))$/
/** With one of these, a script runner runs the scripts of other packages. */
export const workspaceWords = /^(?:-w|-ws|-r|-F|--workspaces?|--recursive|--filter|workspaces?|turbo|lerna|nx)(?:=|$)/

/** The scripts that a verb runs, where they are not named after it. */
export const scriptsOfVerb = new Map([
  ['t', ['test']],
  ['i', ['install', 'prepare']],
  ['ci', ['ci', 'install', 'prepare']],
  ['install', ['install', 'prepare']],
])

/** A program, verb or script after which words may select tests. */
export const runsTests = /^(?:(?:--)?test(?::.*)?|t|pytest|unittest|nextest|jest|vitest|mocha|ava|mvnw?|gradlew?)$/
/** After one of these, a bare word selects by a part of a path or a name. */
export const takesFilters = /^(?:test(?::.*)?|t|nextest|jest|vitest)$/
/** Options whose value picks tests by name. */
export const selectingOptions =
  /^(?:-[kmtg]|--?run|-Dtest|--(?:tests?|grep|filter|testNamePattern|test-name-pattern|testPathPatterns?))$/

/** Commands that run every test, once their `neutralOptions` are left out. */
export const wholeSuites = [
  /^(?:npm|pnpm|yarn|bun) (?:t|test|run test)$/,
  /^(?:npx )?(?:jest|mocha|vitest(?: run)?)$/,
  /^(?:(?:uv|poetry) run )?(?:\S*python[\d.]* -m )?(?:pytest|unittest(?: discover)?)$/,
  /^(?:cargo|make|dotnet|mix|swift|sbt|composer|deno|mvn|gradle|\.\/mvnw|\.\/gradlew) test$/,
  /^(?:node --test|go test \.\/\.\.\.|make check|(?:bundle exec )?(?:rspec|rake test))$/,
]
/** Options that leave no test out. */
export const neutralOptions = /^(?:-[qvxsB]+|-race|-count=1|--(?:quiet|silent|verbose|workspace|all|locked))$/
