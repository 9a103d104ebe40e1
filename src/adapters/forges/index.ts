import { alternatives } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import type { Forge, Repo } from '../ports/repos.js'
import { gitForge } from './git.js'
import { giteaForge } from './gitea.js'
import { githubForge } from './github.js'

export const forges: Record<string, Forge> = {
  git: gitForge,
  github: githubForge,
  gitea: giteaForge,
}

export function forgeOf(repo: Repo): Forge {
  const forge = Object.hasOwn(forges, repo.forge) ? forges[repo.forge] : undefined
  if (forge !== undefined) return forge
  const known = alternatives(Object.keys(forges))
  throw new Failure('unknown-forge', `${repo.name}: forge must be ${known}, not "${repo.forge}".`)
}
