import { hash } from 'node:crypto'
import { hostname } from 'node:os'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { readOrEmpty } from '../files.js'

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
