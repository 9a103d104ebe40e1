import { simpleCommands } from './shell-script.js'

type ShellEffect = 'timer' | 'publish'

const shells = /^(ba|da|z|k)?sh$/
const wrappers = /^(env|command|exec|nohup|time|timeout|nice|sudo|xargs|setsid|stdbuf|caffeinate)$/
const atTime = /^(\d|(now|noon|midnight|teatime|tomorrow)\b)/
const preamble = /^(\w+=|(if|then|elif|else|while|until|do|!|\{)$)/

/** The arguments that are neither options nor the values of those that take one. */
function operands(args: string[], takesValue: RegExp): string[] {
  return args.filter((arg, index) => !arg.startsWith('-') && !takesValue.test(args[index - 1] ?? ''))
}

function gitPushes(args: string[]): boolean {
  const [verb, ...rest] = operands(args, /^(-[Cc]|--(git-dir|work-tree|namespace|config-env))$/)
  return verb === 'push' || verb === 'send-pack' || (verb === 'subtree' && rest.includes('push'))
}

function ghMerges(args: string[]): boolean {
  const [noun, verb] = operands(args, /^(-R|--repo)$/)
  if (noun !== 'api') return noun === 'pr' && verb === 'merge'
  const line = args.join(' ')
  return (/pulls\/\d+\/merge\b/.test(line) && /PUT\b/i.test(line)) || /mergePullRequest|PullRequestAutoMerge/.test(line)
}

const watched = new Map<string, [ShellEffect, (args: string[]) => boolean]>([
  ['git', ['publish', gitPushes]],
  ['gh', ['publish', ghMerges]],
  ['crontab', ['timer', (args) => !args.includes('-l')]],
  ['at', ['timer', (args) => args.some((arg) => atTime.test(arg))]],
  ['systemd-run', ['timer', (args) => args.some((arg) => arg.startsWith('--on-'))]],
  ['systemctl', ['timer', (args) => /\b(enable|(re)?start) /.test(args.join(' ')) && args.some(isTimerUnit)]],
  ['launchctl', ['timer', ([verb = '']) => /^(load|bootstrap|submit)$/.test(verb)]],
])

function isTimerUnit(arg: string): boolean {
  return arg.endsWith('.timer')
}

const programOf = (word: string): string => word.slice(word.lastIndexOf('/') + 1)

function effectsOfCommand(words: string[]): ShellEffect[] {
  const start = words.findIndex((word) => !preamble.test(word))
  if (start === -1) return []
  const [first = '', ...args] = words.slice(start)
  const program = programOf(first)
  if (program === 'eval') return shellEffects(args.join(' '))
  if (shells.test(program)) return args.flatMap(shellEffects)
  if (wrappers.test(program) && args[0] !== '-v') {
    // Each wrapper has options of its own, so its program is recognised and not counted to.
    const inner = args.findIndex((arg) => watched.has(programOf(arg)) || shells.test(programOf(arg)))
    return inner === -1 ? [] : effectsOfCommand(args.slice(inner))
  }
  const [effect, applies] = watched.get(program) ?? []
  return effect && applies?.(args) ? [effect] : []
}

/** What a script plainly does. What a file or an alias that it calls would do cannot be seen from here. */
export function shellEffects(script: string): ShellEffect[] {
  return simpleCommands(script).flatMap(effectsOfCommand)
}
