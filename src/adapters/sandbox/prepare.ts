// Makes the folders, repos and variables that one confined command gets.
import { existsSync } from 'node:fs'
import { symlink, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { ensureFolder, remove } from '../files.js'
import { lendWorktree } from '../git/private/lend.js'
import { shareableSettings } from '../git/private/settings.js'
import { commonFolderOf, repoRootOf } from '../git/repo-root.js'
import { sessionFiles } from '../home/session-files.js'
import type { Confinement } from '../ports/sandbox.js'
import { furnishState, keepLogin } from './agent-state.js'
import { reclaimCheckouts } from './confined.js'
import { packageManagers } from './environment.js'
import { privateFolderOf, removeAll } from './folders.js'
import type { Places } from './policy.js'

export interface Prepared extends Places {
  env: Record<string, string>
}

function ownFolderOf({ checkouts: [first], session, home }: Confinement): string {
  return first ? privateFolderOf(first.path) : join(session ?? home, 'sandbox')
}

/** The runtime guards its working folder with placeholder dotfiles, so it is given one that nobody can write. */
export const emptyFolderOf = (confinement: Confinement): string => join(ownFolderOf(confinement), 'empty')

async function link(target: string, path: string): Promise<void> {
  await remove(path)
  await symlink(target, path)
}

/** A file can only be made in a folder that is writable, and `job.json` lies in this one. So `done` leads to another. */
async function openSession(session: string): Promise<Partial<Prepared>> {
  const { prompt, outbox, done, handover } = sessionFiles(session)
  const made = join(handover, basename(done))
  await ensureFolder(handover)
  await link(made, done)
  return { write: [outbox, handover], read: [prompt], env: { SHIFTLEDGER_DONE: made, SHIFTLEDGER_HANDOVER: handover } }
}

async function openState({ agent, session }: Confinement): Promise<Partial<Prepared>> {
  if (!agent) return {}
  await ensureFolder(agent.folder)
  await furnishState(agent)
  const known = session && sessionFiles(session).agentState
  if (known && known !== agent.folder) await link(agent.folder, known)
  const variables = [agent.state?.variable ?? []].flat()
  const env = { ...agent.set, ...Object.fromEntries(variables.map((name) => [name, agent.folder])) }
  return { write: [agent.folder], env }
}

/** Each worktree gets a private repo. Git's settings are copied without their credentials, and those are hidden. */
async function openGit({ checkouts, mind }: Confinement, temporary: string): Promise<Partial<Prepared>> {
  const [ofMind, lent] = await Promise.all([
    shareableSettings(mind),
    Promise.all(checkouts.map(({ path }) => lendWorktree(path))),
  ])
  const file = join(temporary, 'gitconfig')
  await writeFile(file, (lent[0]?.settings ?? ofMind).global)
  const tops = [mind, ...checkouts.map(({ project }) => repoRootOf(project) ?? project)]
  const pins = tops.map((top) => join(commonFolderOf(top) ?? top, 'shiftledger', 'pins'))
  const hide = [...pins, ...[ofMind, ...lent.map(({ settings }) => settings)].flatMap((it) => it.secretFiles)]
  return {
    write: lent.map(({ repo }) => repo),
    hide,
    // The watcher uploads what LFS's own pre-push hook would.
    env: { GIT_CONFIG_GLOBAL: file, GIT_CONFIG_NOSYSTEM: '1', GIT_LFS_SKIP_PUSH: '1' },
  }
}

export async function prepare(confinement: Confinement): Promise<Prepared> {
  const [temporary, cache] = ['tmp', 'cache'].map((name) => join(ownFolderOf(confinement), name)) as [string, string]
  await reclaimCheckouts(confinement)
  await removeAll(temporary)
  const missing = confinement.settings.write.filter((path) => !existsSync(path))
  await Promise.all([temporary, cache, emptyFolderOf(confinement), ...missing].map(ensureFolder))
  const ownLoopback = 'localhost,127.0.0.1,::1'
  const parts: Partial<Prepared>[] = [
    {
      write: [temporary, cache],
      env: { TMPDIR: temporary, NO_PROXY: ownLoopback, no_proxy: ownLoopback },
    },
    { env: await packageManagers(process.env, cache) },
    await openGit(confinement, temporary),
    await openState(confinement),
    ...(confinement.session ? [await openSession(confinement.session)] : []),
  ]
  const all = (key: keyof Places): string[] => parts.flatMap((part) => part[key] ?? [])
  const env = Object.assign({}, ...parts.map((part) => part.env))
  return { write: all('write'), read: all('read'), hide: all('hide'), env }
}

export async function tidyUp(confinement: Confinement): Promise<void> {
  if (confinement.agent) await keepLogin(confinement.agent)
  await reclaimCheckouts(confinement)
  await removeAll(join(ownFolderOf(confinement), 'tmp'))
}
