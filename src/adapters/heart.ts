import * as z from 'zod'
import type { HeartReading } from '../events/merge.js'
import { limits, second } from '../limits.js'
import { clip, oneLine } from '../text/printable.js'
import { isoTime } from '../text/wording.js'
import type { ReadHeart } from './ports/services.js'
import { isMissing, run } from './run.js'

const asReason = (text: string): string => clip(oneLine(text), 1000)

const reasons = z
  .array(z.string().transform(asReason))
  .nullish()
  .transform((list) => (list ?? []).filter((reason) => reason !== ''))

const reportSchema = z.looseObject({
  verdict: z
    .string()
    .trim()
    .toUpperCase()
    .pipe(z.enum(['GREEN', 'YELLOW', 'RED', 'STALE'])),
  red_reasons: reasons,
  yellow_reasons: reasons,
  stale_reasons: reasons,
  stale: z.boolean().nullish(),
})
type Report = z.infer<typeof reportSchema>

const timeFields = ['ts', 'timestamp', 'generated_at', 'checked_at', 'updated_at']

const unreadable = (reason: string): HeartReading => ({ verdict: 'UNREADABLE', reasons: [asReason(reason)] })

/** The report, or why the output is none. */
function parseReport(output: string): Report | string {
  try {
    const { data, error } = reportSchema.safeParse(JSON.parse(output.trim()))
    return data ?? error.issues.map((issue) => `${issue.path.join('.') || 'its output'}: ${issue.message}`).join('; ')
  } catch {
    return `it must print one JSON object, not "${clip(output.trim(), 80)}"`
  }
}

function millisecondsOf(time: unknown): number {
  if (typeof time !== 'number') return Date.parse(String(time))
  // No count of seconds is this large before the year 5000.
  return time < 1e11 ? time * second : time
}

function whyStale(report: Report, now: number): string | undefined {
  const made = millisecondsOf(timeFields.map((field) => report[field]).find(Boolean))
  if (now - made > limits.heartAgeMs) return `Heart's report dates from ${isoTime(Math.max(made, 0))}`
  return report.stale || report.verdict === 'STALE' ? 'Heart says that its report is stale' : undefined
}

function readingOf(report: Report, now: number): HeartReading {
  const { red_reasons: red, yellow_reasons: yellow } = report
  const stale = whyStale(report, now)
  if (stale) return { verdict: 'STALE', reasons: [stale, ...report.stale_reasons, ...red, ...yellow] }
  if (report.verdict === 'RED' || red.length > 0) return { verdict: 'RED', reasons: [...red, ...yellow] }
  if (yellow.length > 0) return { verdict: 'YELLOW', reasons: yellow }
  // Nobody can have acknowledged a reason that was not given.
  if (report.verdict === 'YELLOW') return unreadable('Heart is YELLOW and gives no reason')
  return { verdict: 'GREEN', reasons: [] }
}

export const readHeart: ReadHeart = async ({ heart, folder }) => {
  if (heart === undefined) return unreadable('no heart.command is configured')
  const ran = await run(heart.command, { cwd: folder, timeout: limits.heartMs })
  const { stdout, error } = ran
  const report = parseReport(stdout)
  if (typeof report === 'string')
    return {
      ...unreadable(`Heart could not be read: ${error ?? report}`),
      ...(isMissing(ran) && { code: 'no-program' }),
    }
  const reading = readingOf(report, Date.now())
  // A health check often exits non-zero to say that it found something, but one that failed has not found all well.
  if (error !== undefined && reading.verdict === 'GREEN') return unreadable(`Heart said GREEN, but failed: ${error}`)
  return reading
}
