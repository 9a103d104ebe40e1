import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import * as z from 'zod'
import { ensureFolder } from '../../adapters/files.js'
import { readText } from '../../adapters/mind/files.js'
import { Failure, messageOf, unwritable } from '../../failure.js'
import { limits, second } from '../../limits.js'

const groupSchema = z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })).optional() })
const settingsSchema = z.looseObject({
  hooks: z.looseObject({ SessionStart: z.array(groupSchema).optional() }).optional(),
})
type Settings = z.infer<typeof settingsSchema>

/** The parsed value itself is returned, since a schema's copy would reorder its keys. */
function settingsIn(file: string, text: string): Settings {
  const refuse = (cause: string): Failure => new Failure('bad-settings', `${file} was left as it is: ${cause}`)
  let value: unknown
  try {
    value = JSON.parse(text.trim() || '{}')
  } catch (error) {
    throw refuse(`it is not JSON (${messageOf(error)}). Mend it, then run this again.`)
  }
  const [issue] = settingsSchema.safeParse(value).error?.issues ?? []
  if (issue) throw refuse(`${issue.path.join('.') || 'the file'} has another shape than hooks take (${issue.message}).`)
  return value as Settings
}

/** Adds the session-start hook to a settings file, or brings its command up to date. Every other setting stays. */
export async function installHook(file: string, command: string): Promise<'added' | 'updated' | 'unchanged'> {
  const text = readText('.', file, limits.recordBytes) ?? ''
  const settings = settingsIn(file, text)
  const groups = settings.hooks?.SessionStart ?? []
  const own = groups
    .flatMap(({ hooks = [] }) => hooks)
    .find((it) => /shiftledger.* hook session-start/.test(it.command ?? ''))
  if (own?.command === command) return 'unchanged'
  if (own) own.command = command
  else groups.push({ hooks: [{ type: 'command', command, timeout: (2 * limits.sessionStartMs) / second }] })
  const written = { ...settings, hooks: { ...settings.hooks, SessionStart: groups } }
  const json = `${JSON.stringify(written, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2)}\n`
  try {
    await ensureFolder(dirname(file))
    await writeFileAtomic(file, text.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json)
  } catch (error) {
    throw unwritable(file, error)
  }
  return own ? 'updated' : 'added'
}
