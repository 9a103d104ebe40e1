import { hash } from 'node:crypto'
import { access, appendFile, constants, lstat, rm, statfs, writeFile } from 'node:fs/promises'
import { homedir, hostname } from 'node:os'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { hasCode } from '../../failure.js'
import { readOrEmpty } from '../files.js'
import type { Home } from '../ports/home.js'
import { emptyFolders, removeFolders } from './empty-folders.js'
import { makeFolder } from './folders.js'
import { sessionFolder } from './session-folder.js'

export function homePath(flag?: string): string {
  const { SHIFTLEDGER_HOME, PYAUTO_ORCHESTRATOR_HOME, XDG_STATE_HOME = '' } = process.env
  const state = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), '.local', 'state')
  const chosen = flag || SHIFTLEDGER_HOME || PYAUTO_ORCHESTRATOR_HOME || join(state, 'shiftledger')
  // No shell expands the tilde in a unit file, a plist or `--home=~/x`.
  return resolve(chosen.replace(/^~(?=\/|$)/, homedir))
}

/** Derived and not random, so that processes agree on it before it is kept, and where it cannot be. */
function derivedName(home: string): string {
  const short = hostname().replace(/\..*/, '')
  const suffix = hash('sha256', `${readOrEmpty('/etc/machine-id').trim()}\n${home}`)
  return `${short}-${suffix.slice(0, 4)}`
}

/** This home's name among hosts. It is kept in the home, since a laptop's hostname changes with its network. */
export function hostName(homePath: string): string {
  const file = join(homePath, 'host')
  const kept = readOrEmpty(file).trim()
  if (kept !== '') return kept
  const name = derivedName(homePath)
  try {
    writeFileAtomic.sync(file, `${name}\n`)
  } catch {
    // The home does not exist yet, or its disk is read-only or full. A later command keeps the name.
  }
  return name
}

/** A STOP that cannot be looked at counts as present. */
function mayExist(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    (error) => !hasCode(error, 'ENOENT', 'ENOTDIR'),
  )
}

export function openHome(path: string): Home {
  const stopPath = (slot = ''): string => join(path, slot, 'STOP')

  async function withFolder(file: string): Promise<string> {
    await makeFolder(path, dirname(file))
    return file
  }

  return {
    path,
    async stopFile(slot) {
      if (await mayExist(stopPath())) return 'home-file'
      return slot !== undefined && (await mayExist(stopPath(slot))) ? 'shift-file' : undefined
    },
    async placeStop(slot) {
      await writeFile(await withFolder(stopPath(slot)), '', { flag: 'wx' }).catch((error) => {
        if (!hasCode(error, 'EEXIST')) throw error
      })
    },
    removeStop: (slot) => rm(stopPath(slot), { force: true, recursive: true }),
    session: (...segments) => sessionFolder(path, join(path, ...segments)),
    // A projection can be rebuilt, so it is not worth a wait for the disk.
    write: async (file, text) => writeFileAtomic(await withFolder(resolve(path, file)), text, { fsync: false }),
    appendText: async (file, text) => appendFile(await withFolder(resolve(path, file)), text),
    emptyFolders,
    removeFolders,
    async prepare() {
      await makeFolder(path, path)
      await access(path, constants.W_OK)
    },
    async freeBytes() {
      const { bavail, bsize } = await statfs(path)
      return bavail * bsize
    },
  }
}
