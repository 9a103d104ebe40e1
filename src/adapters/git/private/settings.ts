import { resolve } from 'node:path'
import { secretMasker } from '../../secrets.js'
import { tryGit } from '../run.js'

/** Git's settings in one checkout, as files that a sandbox may see. */
export interface ShareableSettings {
  global: string
  local: string
  /** The person's files that hold a credential. */
  secretFiles: string[]
}

/** What reaches a forge, signs, or describes the real repo's layout. Includes are already followed. */
const dropped =
  /^(credential|http|url|include|includeif|sendemail|maintenance|gc)\.|gpgsign$|^core\.(bare|worktree|sparsecheckout.*|fsmonitor|splitindex|sshcommand|askpass)$|^extensions\.(worktreeconfig|refstorage|relativeworktrees)$/

/** A name alone before the `@` of a web address is usually a token. */
const userInfo = /(?<=https?:\/\/)[^/\s]*@/g

export const withoutUserInfo = (text: string): string => text.replace(userInfo, '')

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

function entry(key: string, value: string): string {
  const [section, ...rest] = key.split('.')
  const name = rest.pop()
  return `[${section}${rest.length > 0 ? ` ${quoted(rest.join('.'))}` : ''}]\n\t${name} = ${quoted(value)}\n`
}

export async function shareableSettings(cwd: string): Promise<ShareableSettings> {
  const { stdout } = await tryGit(cwd, ['config', '--list', '--show-scope', '--show-origin', '-z'])
  const mask = secretMasker({})
  const shared: ShareableSettings = { global: '', local: '', secretFiles: [] }
  for (const [, scope = '', origin = '', key = '', value = 'true'] of stdout.matchAll(
    /([^\0]*)\0([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g,
  )) {
    const whole = `${key} ${value}`
    const isSecret = /(token|password|pass|extraheader)$/.test(key) || /password=/.test(value) || mask(whole) !== whole
    if ((isSecret || withoutUserInfo(whole) !== whole) && origin.startsWith('file:'))
      shared.secretFiles.push(resolve(cwd, origin.slice('file:'.length)))
    const isAddress = withoutUserInfo(value) !== value
    if (dropped.test(key) || withoutUserInfo(key) !== key || (isSecret && !isAddress)) continue
    shared[/^(system|global|unknown)$/.test(scope) ? 'global' : 'local'] += entry(key, withoutUserInfo(value))
  }
  return shared
}
