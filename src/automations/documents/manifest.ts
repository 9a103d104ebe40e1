import { posix } from 'node:path'
import { permissions } from '../../documents/config/kinds.js'
import { converted, section, text, yesOrNo } from '../../documents/config/values.js'
import { readYaml } from '../../documents/config/yaml.js'
import { isMindFile } from '../../documents/mind-files.js'
import { booleanOf, wholeNumberOf } from '../../documents/numbers.js'
import { type Problem, refuseText } from '../../documents/problem.js'
import { quoted } from '../../documents/spelling.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Manifest } from '../rules/approval.js'
import { schedule } from './schedule.js'
import { layoutOf, patternOf, textOf } from './sections.js'

const defaultOutputDir = 'automations/output'

const upTo = (most: number) =>
  converted(`a whole number from 1 to ${most}`, (written) => {
    const number = wholeNumberOf(written) ?? 0
    return number >= 1 && number <= most ? number : undefined
  })

/** Among the tasks or the briefs, an output would be read as one. */
function folderOf(written: string): string | undefined {
  const path = posix.normalize(written.replaceAll('\\', '/')).replace(/\/$/, '')
  const isOutside = /^(?:$|[/~]|\.\.?(?:\/|$)|[a-z]:)|(?:^|\/)\.git(?:\/|$)|\p{Cc}/iu.test(path)
  const isTaken = isMindFile(path.toLowerCase()) && !/^automations(?:\/|$)/i.test(path)
  return isOutside || isTaken ? undefined : path
}

const outputDir = converted('a folder inside the Mind, away from its tasks and briefs, such as reports', folderOf)

const settings = section({
  title: text.optional(),
  enabled: yesOrNo.prefault('true'),
  schedule: schedule.optional(),
  agent: text.default('worker'),
  model: text.optional(),
  effort: text.optional(),
  permissions: permissions.optional(),
  timeout_minutes: upTo(limits.runMinutes).prefault('15'),
  catchup_hours: upTo(limits.catchupHours).prefault('6'),
  output: section({ dir: outputDir.prefault(defaultOutputDir) }).prefault({}),
  shared: text.optional(),
  notify: yesOrNo.prefault('true'),
  learning: yesOrNo.prefault('false'),
})

/** The YAML is read as strings, which cannot tell `true` from `"true"`; the source can. */
function sharedIn(front: string[], written = 'false'): { shared: boolean; remarks: string[] } {
  const shared = written === 'true' && front.some((line) => /^\s*shared\s*:\s+true\s*(?:#.*)?$/i.test(line))
  const remark = `It stays private: only a bare \`shared: true\` shares, not ${quoted(written)} in quotes or another spelling.`
  return { shared, remarks: shared || booleanOf(written) === false ? [] : [remark] }
}

/** An automation's manifest, or every problem with its line. */
export function parseManifest(slug: string, source: string): { manifest: Manifest } | { problems: Problem[] } {
  const refusal = refuseText(source, limits.manifestBytes, 'Move data to a file that the prompt names.')
  const layout = refusal === undefined ? layoutOf(source) : { line: 1, message: refusal }
  if ('message' in layout) return { problems: [layout] }
  const { lines, front, sections } = layout
  const frontLines = lines.slice(front.from, front.to)
  const read = readYaml('\n'.repeat(front.from) + frontLines.join('\n'), settings)
  const prompt = textOf(layout, sections.get('Prompt'))
  const problems = 'problems' in read ? read.problems : []
  if (prompt === '') {
    const line = sections.get('Prompt')?.from ?? front.to + 1
    problems.push({ line, message: 'there is no prompt. Write the whole job below a line that says ## Prompt.' })
  }
  if ('problems' in read || problems.length > 0) return { problems }
  const { title = '', schedule = null, timeout_minutes, catchup_hours, output, shared, ...rest } = read.value
  return {
    manifest: {
      ...rest,
      ...sharedIn(frontLines, shared),
      title: clip(oneLine(title), 200) || slug,
      schedule,
      timeoutMinutes: timeout_minutes,
      catchupHours: catchup_hours,
      outputDir: output.dir,
      prompt,
      outputInstructions: textOf(layout, sections.get('Output instructions')),
      notification: textOf(layout, sections.get('Notification')),
      pattern: patternOf(textOf(layout, sections.get('Pattern'))),
    },
  }
}
