// The settings of git that decide where work goes, whether a repo's hooks judge it, and who makes and signs a commit.
import { shellWord } from '../../text/shell.js'

export interface Setting {
  /** As `git config --show-scope` names it. */
  scope: string
  key: string
  value: string
}

const watched = /^(core\.(bare|worktree|hookspath|sshcommand)|url\..*\.(push)?insteadof|lfs\.(push)?url)$/s
const ofCommits = /^(commit\.gpgsign$|(gpg|user|author|committer)\.)/
const ofRemote = /^remote\.(.*)\.(url|pushurl|receivepack|uploadpack|mirror|proxy|vcs|lfsurl|lfspushurl)$/
/** What husky and its like set in `setup`: the repo's own hooks. */
const installedHooks = /^(\.\/)?\.(husky(\/_)?|(git-?)?hooks)\/?$/

function isWatched(key: string, remote: string | null): boolean {
  const name = ofRemote.exec(key)?.[1]
  return name === undefined ? watched.test(key) || ofCommits.test(key) : remote === null || name === remote
}

export const isWorthPinning = (key: string): boolean => /^(core|remote|url|lfs)\./.test(key) || ofCommits.test(key)

export const valuesIn = (settings: Setting[], key: string): string[] =>
  settings.filter((it) => it.key === key).map(({ value }) => value)

/** A setting that differs, with the values that it had. */
export interface ChangedSetting extends Omit<Setting, 'value'> {
  was: string[]
}

export function changedSettings(before: Setting[], after: Setting[], remote: string | null): ChangedSetting[] {
  const places = new Map([...before, ...after].map(({ scope, key }) => [`${scope} ${key}`, { scope, key }]))
  return [...places.values()].flatMap(({ scope, key }) => {
    const inScope = (it: Setting): boolean => it.scope === scope
    const [was, now] = [valuesIn(before.filter(inScope), key), valuesIn(after.filter(inScope), key)]
    const isInstall =
      key === 'core.hookspath' && now.length > 0 && [...was, ...now].every((it) => installedHooks.test(it))
    return isWatched(key, remote) && !isInstall && was.join('\0') !== now.join('\0') ? [{ scope, key, was }] : []
  })
}

export const breaksCheckout = (key: string): boolean => key === 'core.bare' || key === 'core.worktree'

/** Over HTTP, even a user's name may be a token. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/|\w:\/\/(?=[^/@]*:))[^/]*@/g, '$1***@').replace(/(:\/\/[^?]*\?).*/s, '$1***')
}

export function undoCommand(path: string, { scope, key, was }: ChangedSetting): string {
  const config = (...words: string[]): string =>
    ['git', '-C', path, 'config', `--${scope}`, ...words.map(withoutCredentials)].map(shellWord).join(' ')
  // A command line may hold a password anywhere.
  const shown = key.endsWith('command') ? was.map(() => '***') : was
  if (was.length === 0) return config('--unset-all', key)
  return shown.map((value, index) => config(index === 0 ? '--replace-all' : '--add', key, value)).join(' && ')
}
