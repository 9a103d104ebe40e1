import { lstatSync, readlinkSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { agentFolders } from '../../adapters/agents/folders.js'
import { isMindFile } from '../../documents/mind-files.js'
import type { ToolContext } from '../../rules/tools/policy.js'

const mostLinks = 40

/** Where a write to a path would land, though the file or a link's target may not exist yet. */
function landing(path: string, links = 0): string {
  if (links > mostLinks) throw new Error(`${path} is a loop of links`)
  try {
    return realpathSync.native(path)
  } catch {
    const folder = landing(dirname(path), links)
    const file = join(folder, basename(path))
    if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file
    return landing(resolve(folder, readlinkSync(file)), links + 1)
  }
}

function isBelow(folder: string | undefined, path: string): folder is string {
  return folder !== undefined && path.startsWith(join(folder, '/'))
}

/** A session's lease folder and worktrees. Those of a task with several repos lie side by side in its folder. */
function ownFolders(env: NodeJS.ProcessEnv): (string | undefined)[] {
  // Unlike the call's `cwd`, this does not follow a `cd`. Codex runs its hooks where it started.
  const started = env.CLAUDE_PROJECT_DIR ?? process.cwd()
  const taskFolder = basename(dirname(started)) === env.SHIFTLEDGER_TASK ? dirname(started) : started
  return [taskFolder, env.SHIFTLEDGER_OUTBOX && dirname(env.SHIFTLEDGER_OUTBOX)]
}

const real = (folder: string | undefined): string | undefined => (folder ? landing(resolve(folder)) : undefined)

/** Whether a file is in a folder, and not in one of the session's own that lies within it. */
function trespasses(file: string, folder: string | undefined, env: NodeJS.ProcessEnv): boolean {
  if (!isBelow(folder, file)) return false
  return !ownFolders(env)
    .map(real)
    .some((own) => isBelow(own, file) && isBelow(folder, own))
}

/** A `..` after a link means one thing to the kernel, and another to a tool that tidies the path first. */
function landings(path: string, cwd: string): string[] {
  const expanded = path.replace(/^~(?=\/)/, homedir)
  const asWritten = isAbsolute(expanded) ? expanded : `${cwd}/${expanded}`
  return [landing(asWritten), landing(resolve(asWritten))]
}

/** Whether a path leads into the person's checkout of the Mind, or to the Mind's files in a session's worktree. */
export function leadsIntoMind(path: string, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const [mind, worktree] = [env.SHIFTLEDGER_MIND, env.SHIFTLEDGER_MIND_WORKTREE].map(real)
  return landings(path, cwd).some((file) =>
    isBelow(worktree, file) ? isMindFile(relative(worktree, file)) : trespasses(file, mind, env),
  )
}

export function leadsIntoMemory(path: string, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const folders = Object.values(agentFolders(env)).map(real)
  return landings(path, cwd).some((file) => folders.some((folder) => trespasses(file, folder, env)))
}

export function toolContext(allowed: string[], cwd: string, env: NodeJS.ProcessEnv): ToolContext {
  return {
    isAutomation: Boolean(env.SHIFTLEDGER_AUTOMATION),
    allowed,
    leadsIntoMind: (path) => leadsIntoMind(path, cwd, env),
    leadsIntoMemory: (path) => leadsIntoMemory(path, cwd, env),
  }
}
