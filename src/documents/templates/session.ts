import type { Brief } from '../../events/brief.js'
import type { Role } from '../../events/lease.js'
import type { Task } from '../../events/task.js'

interface Briefing {
  task: Task | undefined
  brief: Brief
  mind: string
  /** The session's checkouts; it starts in the first. */
  folders: string[]
  remark: string | null
  lastAttempt: { ending: string; output: string } | undefined
}

type AgentRole = Exclude<Role, 'check'>

const templates: Record<AgentRole, string> = {
  work: `You are working alone on one task. Nobody is watching, and nobody can approve anything.

{{task}}

{{history}}

{{goals}}

{{folders}}

{{reporting}}

{{rules}}`,
  witness: `You are the independent witness of work that someone else did. Trust nothing that they say: find out.

The claim to test: {{witness}}

You are in a fresh checkout of exactly the commit that would be merged. Run whatever settles the claim, and change
nothing that you would want kept. If you cannot settle it, it has not passed.

The task was:

{{task}}

{{reporting}}

{{rules}}`,
  decompose: `Turn these goals into small tasks, each of which one agent could finish in one session. Do none of the work.

{{goals}}

Read the Mind at {{mind}} for the repos and for the tasks that exist, and propose none of those again.

Give every draft a witness, a consequence and a lane. The best witness is one command in backticks, which exits 0 only
once the task is done. \`notify\` and \`glance\` may merge unattended; choose \`judge\` wherever a person should look first.

{{reporting}}

{{rules}}`,
}

const draftLine =
  'shiftledger report draft "the prompt" --title "…" --witness "what would prove it" --consequence notify|glance|judge --lane any --repos "name, …"'

const reporting: Record<AgentRole, string[]> = {
  work: [
    'shiftledger report note "…"        progress worth a line',
    'shiftledger report decision "…"    a choice that the task left open; a person will then judge the change',
    'shiftledger report question "…"    you cannot go on without an answer: ask, then exit',
    'shiftledger report idea "…"        something that you noticed and left',
    draftLine,
    'shiftledger report push "…" --class data-loss|runaway|blocked|security    wakes a person: only if waiting would do harm',
    'shiftledger report proof --claim "…" --before "…" --after "…" --witness "command" --output "…" --not-checked "…"',
    'shiftledger report done "one line"    last of all, after the proof. To exit without it counts as a crash.',
  ],
  witness: [
    'shiftledger report witness --passed true|false --output "what you ran, and what you saw"',
    'shiftledger report done',
  ],
  decompose: [draftLine, 'shiftledger report done'],
}

const packetLine =
  'shiftledger report packet --script job.sh --cpu-hours N --pass-rule "…"    a cluster job: send it, then exit. Never run sbatch.'

function reportingFor(role: AgentRole, { ralAllowance }: Brief): string {
  const lines = [...(role === 'work' && ralAllowance ? [packetLine] : []), ...reporting[role]]
  return ['## How to report', '', ...lines.map((line) => `    ${line}`)].join('\n')
}

function rulesFor(mind: string): string {
  return `## Rules

- Never edit the Mind's files: nothing in ${mind}, and no draft/, active/, complete/ or batches/ of its repo.
- Never arm a timer, a wake-up or a scheduled job. Only the watcher keeps time.
- The session ends with your reply, and nothing wakes you. Wait for any command that you put in the background.
- Never push or merge. Commit if you can; what you leave uncommitted is committed on your branch for you.`
}

function historyOf({ remark, lastAttempt }: Briefing): string {
  const ended =
    lastAttempt && `The last attempt ended: ${lastAttempt.ending}. Its work is in your checkout; go on from there.`
  const output = lastAttempt?.output && `Its last output:\n\n${lastAttempt.output.replace(/^/gm, '    ')}`
  const parts = [ended, output, remark].filter(Boolean)
  return parts.length === 0 ? '' : ['## Since this task began', ...parts].join('\n\n')
}

function listOf(heading: string, items: string[]): string {
  return items.length === 0 ? '' : [`## ${heading}`, '', ...items.map((item) => `- ${item}`)].join('\n')
}

/** A session's prompt, from the Mind's template if it has one. Values are filled in once, so they stay text. */
export function promptOf(role: AgentRole, override: string | undefined, briefing: Briefing): string {
  const values = new Map([
    ['task', briefing.task?.text.trim() ?? ''],
    ['id', briefing.task?.id ?? ''],
    ['witness', briefing.task?.witness ?? ''],
    ['goals', listOf('The goals of this shift', briefing.brief.goals)],
    ['history', historyOf(briefing)],
    ['folders', listOf('Your checkouts, each on your own branch', briefing.folders)],
    ['mind', briefing.mind],
    ['reporting', reportingFor(role, briefing.brief)],
    ['rules', rulesFor(briefing.mind)],
  ])
  const filled = (override ?? templates[role]).replace(
    /\{\{\s*(\w+)\s*\}\}(\n\n)?/g,
    (whole, name: string, gap = '') => {
      const value = values.get(name)
      return value === undefined ? whole : value && value + gap
    },
  )
  return `${filled.trim()}\n`
}
