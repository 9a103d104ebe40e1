// An agent's state folder holds the person's settings, hooks and sessions, so a confined agent gets another.
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs'
import { copyFile, symlink, writeFile } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { readJson } from '../files.js'
import type { Confinement } from '../ports/sandbox.js'
import { removeAll } from './folders.js'

type ConfinedAgent = NonNullable<Confinement['agent']>

/** The person's file that the agent logs in with, if there is one. */
export function loginOf({ state }: ConfinedAgent): string[] {
  const file = state && join(state.source, state.login)
  return file && existsSync(file) ? [realpathSync(file)] : []
}

/** Puts the person's settings there anew. The login is linked, since renewing a copy would void the original. */
export async function furnishState({ state, folder }: ConfinedAgent): Promise<void> {
  if (!state) return
  if (state.subfolder) {
    // A link back to the folder, so that no path that is written here passes through one of the agent's making.
    await removeAll(join(folder, state.subfolder))
    await symlink('.', join(folder, state.subfolder))
  }
  for (const name of [...state.settings, state.login]) {
    const [from, to] = [resolve(state.source, name), join(folder, basename(name))]
    await removeAll(to)
    if (!existsSync(from)) continue
    await (name === state.login || statSync(from).isDirectory() ? symlink(from, to) : copyFile(from, to))
  }
}

/** An agent that renews its login by a rename has replaced the link. */
export async function keepLogin(agent: ConfinedAgent): Promise<void> {
  const [original] = loginOf(agent)
  const own = join(agent.folder, agent.state?.login ?? '')
  const stats = lstatSync(own, { throwIfNoEntry: false })
  if (!original || !stats?.isFile()) return
  const renewed = stats.mtimeMs >= statSync(original).mtimeMs && readJson<object>(own)
  // In place, since other sessions have this very file mounted.
  if (renewed) await writeFile(original, JSON.stringify(renewed))
  await removeAll(own)
}
