import { hash } from 'node:crypto'
import { utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { breaksCheckout, undoCommand, withoutCredentials } from '../../rules/shift/git-settings.js'
import { ensureFolder, readJson, remove } from '../files.js'
import type { Worktrees } from '../ports/repos.js'
import { remoteOf } from './branches.js'
import { split } from './history.js'
import { changesSince, type Pin, pinFolderOf, pinOf, readSettings, stampOf } from './pin.js'
import { git } from './run.js'

function fileOf(path: string, holder: string): string | undefined {
  const folder = pinFolderOf(path)
  return folder && join(folder, `${hash('sha256', holder).slice(0, 16)}.json`)
}

async function newPin(path: string, holder: string): Promise<Pin | undefined> {
  const stamp = stampOf(path)
  const [settings, remote] = await Promise.all([readSettings(path), remoteOf({ path })])
  const urls = async (...flags: string[]): Promise<string[]> =>
    remote === null ? [] : split(await git(path, ['remote', 'get-url', ...flags, remote]))
  const [[url = ''], pushUrls] = await Promise.all([urls(), urls('--push', '--all')])
  return settings && { holder, path, remote, url, pushUrls, settings, stamp }
}

export const pinSettings: Worktrees['pinSettings'] = async (path, holder) => {
  const file = fileOf(path, holder)
  if (!file) return []
  const known = readJson<Pin>(file)
  // Another Mind's shift may be at work here, and its workers may have changed something already.
  const pin = known ?? pinOf(path) ?? (await newPin(path, holder))
  if (!pin) return []
  await Promise.all([holder, dirname(file)].map(ensureFolder))
  if (known) await utimes(file, new Date(), new Date())
  else await writeFileAtomic(file, JSON.stringify({ ...pin, holder }), { mode: 0o600, fsync: false })
  return (await changesSince(pin)).map((change) => ({
    key: withoutCredentials(change.key),
    undo: undoCommand(pin.path, change),
    breaksCheckout: breaksCheckout(change.key),
  }))
}

export const unpinSettings: Worktrees['unpinSettings'] = async (path, holder) => {
  const file = fileOf(path, holder)
  if (file) await remove(file)
}
