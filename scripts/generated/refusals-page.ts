import { markdownTable } from 'markdown-table'
import { type NextActor, type RefusalTraits, refusalsByStep } from '../../src/events/refusals.js'

const introduction = `# Refusals

<!-- Written by \`npm run generate\` from src/events/refusals.ts. -->

Whatever is skipped or refused has a \`code\`, for programs, and a \`reason\` that gives the particulars. Both are in the
ledger and in \`--json\`. Each code is listed under the first step that gives it.`

const headings: Record<keyof typeof refusalsByStep, string> = {
  shift: 'Running a shift',
  plan: 'Planning a task',
  lease: 'Starting a session or a cluster job',
  merge: 'Merging unattended',
  push: 'Sending an alert',
  review: 'Your review',
  hook: 'An agent’s tool call',
  automation: 'Running an automation',
  attention: 'The inbox',
}

const actors: Record<NextActor, string> = {
  watcher: 'The watcher',
  worker: 'A worker',
  review: 'You decide',
  person: 'You mend',
  nobody: 'Nobody',
}

function tableOf(refusals: Record<string, RefusalTraits>): string {
  const rows = Object.entries(refusals).map(([code, { sentence, next, transient }]) => [
    `\`${code}\``,
    sentence,
    transient === true ? 'It waits' : actors[next],
  ])
  return markdownTable([['Code', 'When', 'What next'], ...rows], { alignDelimiters: false })
}

export function refusalsPage(): string {
  const steps = Object.keys(refusalsByStep) as (keyof typeof refusalsByStep)[]
  const sections = steps.map((step) => `## ${headings[step]}\n\n${tableOf(refusalsByStep[step])}`)
  return `${[introduction, ...sections].join('\n\n')}\n`
}
