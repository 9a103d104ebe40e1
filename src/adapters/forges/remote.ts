import type { RepoConfig } from '../../documents/config.js'
import { Failure } from '../../failure.js'
import { valuesIn } from '../../rules/shift/git-settings.js'
import { remoteOf } from '../git/branches.js'
import { pinOf } from '../git/pin.js'
import { git } from '../git/run.js'
import { run } from '../run.js'

/** `work` may stand for any host in ssh's configuration. This only prints the settings, and connects to nothing. */
export async function sshHostOf(alias: string): Promise<string> {
  return /^hostname (.+)$/m.exec((await run(['ssh', '-G', alias])).stdout)?.[1] ?? alias
}

/** The URL as it is written or, if that is only an alias, as git pushes to it. */
async function urlOf(path: string, remote: string, hosted: RegExp): Promise<string> {
  const [pin, key] = [pinOf(path), `remote.${remote}.url`]
  const written = (pin && valuesIn(pin.settings, key).at(-1)) ?? (await git(path, ['config', '--get', key]))
  if (hosted.test(written)) return written
  return pin?.pushUrls[0] ?? git(path, ['remote', 'get-url', '--push', remote])
}

/** Where a repo's branches are pushed. The groups of `hosted` are the host and OWNER/REPO. */
export async function hostedRemote(
  repo: RepoConfig,
  hosted: RegExp,
): Promise<{ url: string; host: string; slug: string }> {
  const [remote, has] = [await remoteOf(repo), `${repo.name} has forge: ${repo.forge}`]
  if (remote === null) throw new Failure('no-remote', `${has} but no remote. Add one, or use forge: git.`)
  const url = await urlOf(repo.path, remote, hosted)
  const [, host, slug] = (url.includes(':') && hosted.exec(url)) || []
  if (host && slug) return { url, host, slug }
  const mend = `Run git remote set-url ${remote} URL, or use forge: git.`
  throw new Failure('no-remote', `${has}, but its ${remote} names no OWNER/REPO on a host. ${mend}`)
}
