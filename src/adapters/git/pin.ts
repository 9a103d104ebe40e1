// While a shift is open, our git commands keep to the settings that it found. The person's files are never put right.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { minute } from '../../limits.js'
import {
  breaksCheckout,
  type ChangedSetting,
  changedSettings,
  isWorthPinning,
  type Setting,
  valuesIn,
} from '../../rules/shift/git-settings.js'
import { readJson } from '../files.js'
import { run } from '../run.js'
import { commonFolderOf } from './repo-root.js'

/** It may hold credentials, so it lies beside the configuration that it copies, and never in a ledger. */
export interface Pin {
  /** The folder of the shift that made it. */
  holder: string
  path: string
  remote: string | null
  /** With every `insteadOf` applied. */
  url: string
  pushUrls: string[]
  settings: Setting[]
  stamp: string
}

/** Each tick renews a pin, so that of a shift which is never closed runs out. */
const lifetime = 24 * 60 * minute

export const pinFolderOf = (top: string): string | undefined => {
  const common = commonFolderOf(top)
  return common && join(common, 'shiftledger', 'pins')
}

export function pinOf(top: string): Pin | undefined {
  const folder = pinFolderOf(top)
  if (!folder || !existsSync(folder)) return undefined
  const files = readdirSync(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []))
  return files
    .filter((file) => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < lifetime)
    .map((file) => readJson<Pin>(file))
    .find((pin) => pin && existsSync(pin.holder) && existsSync(pin.path))
}

/** It changes whenever a configuration file does, so that git need not be asked before every command. */
export function stampOf(top: string): string {
  const { GIT_CONFIG_GLOBAL, XDG_CONFIG_HOME = join(homedir(), '.config') } = process.env
  const own = ['config', 'config.worktree'].map((name) => join(commonFolderOf(top) ?? top, name))
  const files = [...own, GIT_CONFIG_GLOBAL ?? join(homedir(), '.gitconfig'), join(XDG_CONFIG_HOME, 'git', 'config')]
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }))
  return stats.map((it) => `${it?.ino} ${it?.size} ${it?.mtimeMs}`).join()
}

/** Undefined when git cannot read them. What the environment sets differs from one process to the next, and is left out. */
export async function readSettings(top: string): Promise<Setting[] | undefined> {
  const { stdout, error } = await run(['git', 'config', '--list', '--show-scope', '-z'], { cwd: top })
  if (error !== undefined) return undefined
  return [...stdout.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)]
    .map(([, scope = '', key = '', value = 'true']) => ({ scope, key, value }))
    .filter(({ scope, key }) => scope !== 'command' && isWorthPinning(key))
}

const lastRead = new Map<string, { stamp: string; settings: Setting[] | undefined }>()

export async function changesSince(pin: Pin): Promise<ChangedSetting[]> {
  const stamp = stampOf(pin.path)
  if (stamp === pin.stamp) return []
  if (lastRead.get(pin.path)?.stamp !== stamp) lastRead.set(pin.path, { stamp, settings: await readSettings(pin.path) })
  return changedSettings(pin.settings, lastRead.get(pin.path)?.settings ?? pin.settings, pin.remote)
}

type Override = [key: string, value: string]

const standIn = 'shiftledger-pinned'

const redirects = (key: string): boolean => /^(remote|url)\./.test(key)

/**
 * Git has no way to override a remote's URLs or an `insteadOf`, so the old remote is defined anew. It rewrites a URL only
 * once, so one that is reached through an alias of ours is safe from any other.
 */
function standInRemote({ remote, url, pushUrls, settings }: Pin): Override[] {
  const prefix = `remote.${remote}.`
  const kept = settings.filter(({ key }) => key.startsWith(prefix) && !/\.(push)?url$/.test(key))
  return [
    ...kept.map(({ key, value }): Override => [`remote.${standIn}.${key.slice(prefix.length)}`, value]),
    ...[url, ...pushUrls].flatMap((real, index): Override[] => [
      [`remote.${standIn}.${index === 0 ? 'url' : 'pushurl'}`, `${standIn}-${index}:`],
      [`url.${real}.insteadOf`, `${standIn}-${index}:`],
    ]),
  ]
}

/** Through the environment, where no list of processes shows a credential. */
function environmentOf(overrides: Override[]): Record<string, string> {
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0)
  const variables = overrides.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ])
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + overrides.length) }
}

/** Who commits where git knows nobody. */
export const fallbackUser = { name: 'shiftledger', email: 'shiftledger@shiftledger.invalid' }

/** An override cannot unset a key, so one that had no value is given what git does without it. For most, that is ''. */
function pinnedValue({ path, settings }: Pin, key: string): string {
  const had = (it: string): string | undefined => valuesIn(settings, it).at(-1)
  const name = had('user.name') ?? fallbackUser.name
  const email = had('user.email') ?? process.env.EMAIL ?? fallbackUser.email
  const gpg = had('gpg.program') ?? had('gpg.openpgp.program') ?? 'gpg'
  const defaults: Record<string, string> = {
    'core.hookspath': join(commonFolderOf(path) ?? path, 'hooks'),
    'core.sshcommand': 'ssh',
    'gpg.format': 'openpgp',
    'gpg.mintrustlevel': 'undefined',
    'gpg.program': gpg,
    'gpg.openpgp.program': gpg,
    'gpg.ssh.program': 'ssh-keygen',
    'gpg.x509.program': 'gpgsm',
    'user.name': name,
    'user.email': email,
    'user.signingkey': `${had('committer.name') ?? name} <${had('committer.email') ?? email}>`,
  }
  return had(key) ?? defaults[key] ?? ''
}

export const verbOf = (args: string[]): string | undefined => args.find((word) => /^[a-z][a-z-]*$/.test(word))

/** A git command as it must be run to have the effect that it had when the shift opened. */
export async function asPinned(cwd: string, args: string[]): Promise<{ args: string[]; env: Record<string, string> }> {
  // safeguard: the git settings that a shift opened with
  const pin = pinOf(cwd)
  const changed = pin ? (await changesSince(pin)).map(({ key }) => key) : []
  if (!pin || changed.length === 0) return { args, env: {} }
  const restored = changed
    .filter((key) => !redirects(key) && key !== 'core.worktree')
    .map((key): Override => [key, pinnedValue(pin, key)])
  const isRedirected = /^(fetch|push|ls-remote|lfs)$/.test(verbOf(args) ?? '') && changed.some(redirects)
  const needsWorkTree = changed.some(breaksCheckout) && resolve(cwd) === resolve(pin.path)
  return {
    args: isRedirected ? args.map((word) => (word === pin.remote ? standIn : word)) : args,
    env: {
      ...environmentOf([...restored, ...(isRedirected ? standInRemote(pin) : [])]),
      ...(needsWorkTree && { GIT_WORK_TREE: pin.path }),
    },
  }
}
