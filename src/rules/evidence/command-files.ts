// The files that a command runs or is configured by, as opposed to the data that it inspects.
import { simpleCommands } from '../tools/shell-script.js'
import { includesOf, recipesFor } from './makefile.js'
import * as programs from './programs.js'
import { folderOf, nameOf, resolve, type Tree, targetOf } from './tree.js'
import { isOperand, valuesOf } from './words.js'

export interface CommandFiles {
  /** What it would run or load, whether or not the base has it. */
  runs: Set<string>
  /** Files and folders that the base lacks, and that would take the place of what it runs. */
  shadows: Set<string>
}

interface Walk extends CommandFiles {
  base: Tree
  seen: Set<string>
  /** Where it may be running, the likeliest first: a subshell or a variable can hide that. */
  folders: string[]
}

const scriptEndings = ['', '.js', '.cjs', '.mjs', '.ts']
const makefiles = ['GNUmakefile', 'makefile', 'Makefile']

function isNew(walk: Walk, ...key: string[]): boolean {
  const id = JSON.stringify(key)
  return !walk.seen.has(id) && Boolean(walk.seen.add(id))
}

/** What a word may name. A leading variable, as in `$ROOT/run.sh`, may be any of the folders. */
function pathsOf({ base, folders }: Walk, word: string): string[] {
  const paths = folders.map((folder) => resolve(folder, word.replace(/^.*\$[^/]*\//, '')))
  const found = paths.find((path) => base.modes.has(path))
  return found === undefined ? paths : [found]
}

function load(walk: Walk, word: string, endings = ['']): string[] {
  const paths = endings.flatMap((ending) => pathsOf(walk, word + ending))
  for (const path of paths) walk.runs.add(path)
  return paths
}

function within(walk: Walk, folder: string | undefined): Walk {
  if (folder === undefined) return walk
  return { ...walk, folders: [...new Set([resolve(walk.folders[0] ?? '', folder), ...walk.folders])] }
}

function shadow(walk: Walk, name: string): void {
  const path = resolve(walk.folders[0] ?? '', name)
  const isThere = walk.base.modes.has(path) || [...walk.base.modes.keys()].some((file) => file.startsWith(`${path}/`))
  if (!isThere) walk.shadows.add(path)
}

function followScript(start: Walk, script: string): void {
  let walk = start
  for (const words of simpleCommands(script)) {
    if (words[0] === 'cd' || words[0] === 'pushd') walk = within(walk, words.at(-1))
    else followCommand(walk, words)
  }
}

function followFile(walk: Walk, word: string, isShell: boolean): void {
  for (const path of load(walk, word).map((named) => targetOf(walk.base, named))) {
    const text = walk.base.read(path)
    if (text === undefined || !(isShell || /^#!.*\b(?:ba|da|z|k)?sh\b/.test(text) || path.endsWith('.sh'))) continue
    if (isNew(walk, path)) followScript({ ...walk, folders: [...walk.folders, folderOf(path)] }, text)
  }
}

function followShell(walk: Walk, args: string[]): void {
  const first = args.findIndex(isOperand)
  const operand = args[first]
  if (operand === undefined) return
  if (args.slice(0, first).some((word) => /^-[a-z]*c[a-z]*$/.test(word))) followScript(walk, operand)
  else followFile(walk, operand, true)
}

function followInterpreter(walk: Walk, args: string[]): void {
  const first = args.findIndex((word, index) => word !== 'run' && isOperand(word, index, args))
  const [operand, option = ''] = [args[first], args[first - 1]]
  if (operand === undefined || /^(?:-[cep]|--eval|--print|--check)$/.test(option)) return
  if (option === '-m') {
    load(walk, operand.replaceAll('.', '/'), ['.py', '/__main__.py'])
    shadow(walk, operand.split('.')[0] ?? '')
    followCommand(walk, args.slice(first))
  } else if (args.includes('--test')) for (const file of args.filter(isOperand)) load(walk, file)
  else load(walk, operand, scriptEndings)
}

function scriptsOf(base: Tree, manifest: string): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(base.read(manifest) ?? '{}').scripts ?? {})
  } catch {
    return []
  }
}

function followScriptRunner(walk: Walk, words: string[]): void {
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words
  const manifests = own.some((word) => programs.workspaceWords.test(word))
    ? [...walk.base.modes.keys()].filter((path) => nameOf(path) === 'package.json')
    : pathsOf(walk, 'package.json')
  const names = own.slice(1).flatMap((word) => programs.scriptsOfVerb.get(word) ?? [word])
  const isCalled = (script: string): boolean =>
    names.some((name) => (name.endsWith('*') ? script.startsWith(name.replace(/\*+$/, '')) : script === name))
  for (const manifest of manifests)
    for (const [name, script] of scriptsOf(walk.base, manifest))
      if ((isCalled(name) || isCalled(name.replace(/^(?:pre|post)/, ''))) && isNew(walk, manifest, name))
        followScript({ ...walk, folders: [folderOf(manifest)] }, String(script))
  // As in `pnpm exec tsx check.ts` and `yarn jest`.
  followWrapper(walk, words.slice(1))
}

function followMake(walk: Walk, args: string[]): void {
  const named = valuesOf(args, /^(?:-f|--file|--makefile)$/)
  const files = new Set((named.length > 0 ? named : makefiles).flatMap((name) => load(walk, name)))
  const texts = []
  for (const file of files) {
    const text = walk.base.read(file) ?? ''
    texts.push(text)
    for (const included of includesOf(text).flatMap((name) => load(walk, name))) files.add(included)
  }
  if (!isNew(walk, 'make', ...[...files].filter((file) => walk.base.modes.has(file)), ...args)) return
  const { commands, fileTargets } = recipesFor(texts.join('\n'), args)
  for (const target of fileTargets) shadow(walk, target)
  for (const command of commands) followScript(walk, command)
}

function followWrapper(walk: Walk, args: string[]): void {
  const isCommand = (word: string, index: number): boolean =>
    isOperand(word, index, args) &&
    !programs.wrapperWords.test(word) &&
    !programs.folderOptions.test(args[index - 1] ?? '')
  const start = args.findIndex(isCommand)
  if (start >= 0) followCommand(walk, args.slice(start))
}

function followCommand(outer: Walk, words: string[]): void {
  const [first = '', ...args] = words
  const program = nameOf(first)
  const walk = within(outer, valuesOf(args, programs.folderOptions)[0])
  const short = programs.shortLoadingOptions.filter(([name]) => name.test(program)).map(([, option]) => option)
  for (const option of [programs.loadingOptions, ...short])
    for (const file of valuesOf(args, option)) load(walk, file, scriptEndings)
  for (const options of valuesOf(words, /^NODE_OPTIONS$/)) followScript(walk, `node ${options}`)
  if (/^\w+=/.test(first) || programs.wrappers.test(program)) {
    followWrapper(walk, args)
    return
  }
  if (first.includes('/')) followFile(outer, first, false)
  if (programs.shells.test(program)) followShell(walk, args)
  if (programs.interpreters.test(program)) followInterpreter(walk, args)
  if (programs.scriptRunners.test(program)) followScriptRunner(walk, [program, ...args])
  if (programs.makes.test(program)) followMake(walk, args)
  if (programs.testRunners.test(program) && !args.some((word) => programs.takesCode.test(word)))
    for (const file of args.filter(isOperand)) load(walk, file.split('::')[0] ?? '')
}

/** Follows a command, which starts in a folder, through the base's npm scripts, makefiles and shell scripts. */
export function filesOfCommand(base: Tree, command: string[], folder = ''): CommandFiles {
  const files = { runs: new Set<string>(), shadows: new Set<string>() }
  followCommand({ ...files, base, seen: new Set(), folders: [folder] }, command)
  return files
}

/** The files that a JavaScript test runner's configuration imports, or has it load before the tests. */
export function filesOfConfiguration(base: Tree, path: string): string[] {
  const settings =
    /\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|\w*[rR]unner|preset|require|from)\b["':=(\s]+(\[[^\]]*\]|.*)/g
  return [...(base.read(path) ?? '').matchAll(settings)]
    .flatMap(([, value = '']) => value.replaceAll('<rootDir>', '.').match(/[\w@./-]*[./][\w@./-]+/g) ?? [])
    .flatMap((word) => scriptEndings.map((ending) => resolve(folderOf(path), word + ending)))
}
