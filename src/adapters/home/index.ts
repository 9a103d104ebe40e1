import { access, appendFile, constants, lstat, rm, statfs, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { hasCode } from '../../failure.js'
import type { Home } from '../ports/home.js'
import { makeFolder } from './folders.js'
import { sessionFolder } from './session-folder.js'

export { hostName } from './host.js'
export { homePath } from './path.js'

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
