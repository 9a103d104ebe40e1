// A manifest mixes dependencies and metadata, which a worker may change, with settings, which it may not.
import { isDeepStrictEqual } from 'node:util'
import { parse as parseToml } from 'smol-toml'
import { byConvention, type Matcher } from './globs.js'

interface Manifest {
  /** Each as one line of text. */
  dependencies: string[]
  /** All that is neither a dependency nor known to be harmless. */
  settings: Record<string, unknown>
}

interface Format {
  matches: Matcher
  read(text: string): Manifest
  /** A dependency that does not come from the registry under its own name, and so could be any program. */
  redirected: RegExp
}

type Table = Record<string, unknown>

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null && !Array.isArray(value)

/** Removes and returns the values at a dotted key, in which `*` is any key and `a|b` either. */
function take(table: Table, [key = '', ...rest]: string[]): unknown[] {
  return (key === '*' ? Object.keys(table) : key.split('|')).flatMap((name) => {
    const value = table[name]
    const taken = rest.length === 0 ? [value ?? []] : isTable(value) ? take(value, rest) : []
    if (rest.length === 0 || (isTable(value) && Object.keys(value).length === 0)) delete table[name]
    return taken
  })
}

function entriesOf(list: unknown): string[] {
  if (isTable(list)) return Object.entries(list).map(([name, source]) => `${name} ${JSON.stringify(source)}`)
  return [list].flat().map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry)))
}

function structured(parse: (text: string) => Table, dependencyKeys: string[], harmlessKeys: string[]): Format['read'] {
  return (text) => {
    const settings = text === '' ? {} : { ...parse(text) }
    for (const key of harmlessKeys) take(settings, key.split('.'))
    return {
      dependencies: dependencyKeys.flatMap((key) => take(settings, key.split('.'))).flatMap(entriesOf),
      settings,
    }
  }
}

/** For a format with no parser here: what the patterns do not know counts as a setting. */
function textual(dependency: RegExp, ...harmless: RegExp[]): Format['read'] {
  return (text) => {
    const kept = harmless.reduce((rest, pattern) => rest.replace(pattern, ''), text)
    const lines = kept.replace(dependency, '').split('\n')
    return {
      dependencies: (kept.match(dependency) ?? []).map((entry) => entry.trim()),
      settings: { '': lines.map((line) => line.trimEnd()).filter(Boolean) },
    }
  }
}

const metadata = 'version|description|keywords|author|authors|maintainers|license|readme|homepage|repository'
const cargoLists = 'dependencies|dev-dependencies|build-dependencies'
const pythonSource = /@|:\/\/|"(?:path|git|url|file|source|index)":/
const never = /(?!)/

const formats: Format[] = [
  {
    matches: byConvention(['package.json']),
    read: structured(
      JSON.parse,
      ['dependencies|devDependencies|peerDependencies|optionalDependencies'],
      [metadata, 'contributors|bugs|funding|files|private|peerDependenciesMeta'],
    ),
    redirected: /^(?!\S+ "(?:catalog:[\w-]*|(?:workspace:)?(?!\.|.*\.(?:tgz|tar|gz)")[\w\s.*^~<>=|+-]*)"$)/,
  },
  {
    matches: byConvention(['pyproject.toml']),
    read: structured(
      parseToml,
      [
        'project.dependencies',
        'project.optional-dependencies.*',
        'dependency-groups.*',
        'tool.poetry|uv.dependencies|dev-dependencies',
        'tool.poetry.group.*.dependencies',
      ],
      [`project.${metadata}|classifiers|urls`, `tool.poetry.${metadata}|classifiers|urls`],
    ),
    redirected: pythonSource,
  },
  {
    matches: byConvention(['Pipfile']),
    read: structured(parseToml, ['packages|dev-packages'], []),
    redirected: pythonSource,
  },
  {
    matches: byConvention(['{*requirements*,constraints*}.{txt,in}', 'requirements/*.{txt,in}']),
    read: textual(/^[ \t]*\w.*/gm, /(?:^|[ \t])#.*/gm, /--hash=\S+|\\$/gm),
    redirected: /[@/]|\.(?:whl|zip|gz)\b/,
  },
  {
    matches: byConvention(['setup.py']),
    read: textual(
      /\b(?:install_requires|tests_require)\s*=\s*\[(?:[\s,]|"[^"\n]*"|'[^'\n]*')*\],?/g,
      /^[ \t]*(?:version|description)\s*=\s*(?:"[^"\n]*"|'[^'\n]*'),?$/gm,
    ),
    redirected: pythonSource,
  },
  {
    matches: byConvention(['setup.cfg']),
    read: textual(/^(?:install_requires|tests_require) *=.*(?:\n[ \t]+.*)*/gm, /^(?:version|description) *=.*/gm),
    redirected: pythonSource,
  },
  {
    matches: byConvention(['Cargo.toml']),
    read: structured(
      parseToml,
      [cargoLists, `target.*.${cargoLists}`, 'workspace.dependencies'],
      [`package.${metadata}|categories|documentation`, `workspace.package.${metadata}`],
    ),
    redirected: /"(?:path|git|package|registry)":/,
  },
  {
    matches: byConvention(['go.mod']),
    read: textual(/^require *\([^()]*\)|^require .*/gm, /\/\/.*/g, /^(?:go |toolchain go)\d[\w.]*$/gm),
    redirected: never,
  },
  {
    matches: byConvention(['pom.xml']),
    // A plugin's dependencies are part of the build. The project's own version is the one that is indented least.
    read: textual(
      /<dependency>(?:(?!<\/?dependency>).)*<\/dependency>(?!(?:(?!<plugin>).){0,5000}<\/plugin>)/gs,
      /<!--(?:(?!--).)*-->|<\/?dependencies>/gs,
      /^(?: {1,4}|\t)<(version|name|description|url)>[^<]*<\/\1>/gm,
    ),
    redirected: /<systemPath>|<exclusion>/,
  },
  {
    matches: byConvention(['build.gradle{,.kts}']),
    read: textual(
      /^[ \t]*\w*(?:implementation|api|compileOnly|runtimeOnly)[ (]+(?:platform\()?(?:["'][\w.:+-]+["']|libs\.[\w.]+)\)*[ \t]*$/gim,
      /^[ \t]*\/\/.*/gm,
      /^(?:version|description) *=? *["'][^"'$\n]*["'][ \t]*$/gm,
    ),
    redirected: never,
  },
  {
    matches: byConvention(['*.versions.toml']),
    read: structured(parseToml, ['versions|libraries|bundles'], []),
    redirected: never,
  },
  {
    matches: byConvention(['composer.json']),
    read: structured(JSON.parse, ['require|require-dev'], [metadata]),
    redirected: never,
  },
  {
    matches: byConvention(['*.{cs,fs,vb}proj']),
    read: textual(
      /<PackageReference Include="[\w.-]+"(?: Version="[\w.*-]+")? *\/>/g,
      /<\/?ItemGroup>|<(Version|Description)>[^<]*<\/\1>/g,
    ),
    redirected: never,
  },
  {
    matches: byConvention(['Gemfile']),
    read: textual(/^[ \t]*gem ["'][\w.-]+["'](?:, *["'][\w .<>=~]+["'])*[ \t]*$/gm, /^[ \t]*#.*/gm),
    redirected: never,
  },
]

/** Without its engine or plugin, a runner may find no tests, or skip them, and pass. */
const testEngines =
  /junit-(?:jupiter|vintage)(?:-engine)?|\b(?:junit|testng|spock-core|pytest(?:-[a-z]+)*|NET\.Test\.Sdk|xunit\.runner|\w*TestAdapter)\b/g

export function isManifest(path: string): boolean {
  return formats.some(({ matches }) => matches(path))
}

function dependencyFault(before: string[], after: string[], { redirected }: Format): string | undefined {
  const known = new Set(before)
  const redirect = after.find((entry) => !known.has(entry) && redirected.test(entry))
  if (redirect) return 'it takes a dependency from a path, an alias or a URL'
  const engines = new Set(after.join('\n').match(testEngines))
  const lost = (before.join('\n').match(testEngines) ?? []).find((engine) => !engines.has(engine))
  return lost && `it drops ${lost}, which runs tests`
}

/** How a manifest changed. A missing file's text is empty, and an unreadable one's undefined. */
export function compareManifests(
  path: string,
  oldText: string | undefined,
  newText: string | undefined,
): { why: string | undefined; dependenciesChanged: boolean } {
  const format = formats.find(({ matches }) => matches(path))
  const [before, after] = [oldText, newText].map((text) => {
    try {
      return text === undefined ? undefined : format?.read(text.replace(/^\ufeff|\r(?=\n)/g, ''))
    } catch {
      return undefined
    }
  })
  if (!format || !before || !after) return { why: 'it is a manifest that cannot be read', dependenciesChanged: true }
  const keys = Object.keys({ ...before.settings, ...after.settings })
  const key = keys.find((name) => !isDeepStrictEqual(before.settings[name], after.settings[name]))
  const setting = key ? `it changes "${key.slice(0, 40)}"` : 'it changes more than dependencies'
  return {
    why: key === undefined ? dependencyFault(before.dependencies, after.dependencies, format) : setting,
    dependenciesChanged: !isDeepStrictEqual(before.dependencies.toSorted(), after.dependencies.toSorted()),
  }
}
