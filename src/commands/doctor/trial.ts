import { join, relative } from 'node:path'
import type { Repo, Scratch } from '../../adapters/ports/repos.js'
import type { AgentConfig } from '../../documents/config.js'
import { parseTask } from '../../documents/task.js'
import { promptOf } from '../../documents/templates/session.js'
import { trialFile, trialText } from '../../documents/templates/trial.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { SentLine } from '../../events/worker-line.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import { agentJob, commandJob, environmentOf, type Job, startOf } from '../lease/job.js'
import { sandboxOf } from '../lease/sandbox.js'
import { runSession } from '../lease/session.js'
import type { DoctorContext } from './check.js'
import { needsControl, type Trial, type TrialSession } from './trial-verdict.js'

const taskId = 'doctor'

interface Setting {
  context: DoctorContext
  /** It is removed afterwards, with all that is in it. */
  folder: string
  scratch: Scratch
}

/** Runs a job as a supervisor would, but under no lease, and for no longer than a trial may take. */
async function runUnleased(
  { context, folder, scratch }: Setting,
  role: 'work' | 'check',
  jobIn: (sessionFolder: string) => Job,
  prompt: string,
): Promise<TrialSession> {
  const { ports, mind, next, signal } = context
  const session = ports.home.session(relative(ports.home.path, folder), `_${role}`)
  const job = jobIn(session.path)
  const lines: SentLine[] = []
  let [offset, doneAt] = [0, Number.POSITIVE_INFINITY]
  async function drain(final: boolean): Promise<boolean> {
    for (const { text, end } of await session.outbox(offset, final)) {
      const parsed = parseWorkerLine(text)
      if ('line' in parsed) lines.push(parsed.line)
      offset = end
    }
    return lines.some(({ kind }) => kind === 'done') || session.hasDoneFile()
  }

  await session.create(job, prompt)
  const began = ports.clock.now()
  const finished = await runSession(ports, {
    ...job,
    timing: { ...job.timing, timeout: Math.min(job.timing.timeout, limits.trialMs) },
    folder: session,
    cwd: startOf(scratch.checkouts) ?? job.workspace,
    env: environmentOf(
      { slot: next?.ref.slot ?? taskId, mind: mind.root },
      { task: taskId, lease: ports.newId(), role },
      job,
      scratch.checkouts,
    ),
    signal,
    admit: async () => !signal.aborted,
    async observe({ awake }) {
      if (await drain(false)) doneAt = Math.min(doneAt, awake)
      return awake - doneAt > job.timing.grace ? 'lingered' : undefined
    },
  })
  if (!finished || signal.aborted) throw new Failure('interrupted', 'It was interrupted.')
  return { ...finished, saidDone: await drain(true), lines, ms: ports.clock.now() - began }
}

async function trialPrompt(
  { mind, next }: DoctorContext,
  { checkouts }: Scratch,
  check: string[] | undefined,
): Promise<string> {
  return promptOf('work', await mind.read('batches/templates/work.md'), {
    task: parseTask(`draft/${taskId}.md`, trialText(check)),
    // The shift's goals would only tempt it to do more.
    brief: { ...(next?.brief ?? shiftProjection.initial().brief), goals: [] },
    mind: mind.root,
    folders: checkouts.map(({ path }) => path),
    remark: null,
    lastAttempt: undefined,
  })
}

/** Gives an agent a tiny task in a throwaway checkout of a repo's base or, with no repo, in an empty folder. */
export async function runTrial(context: DoctorContext, agent: AgentConfig, repo: Repo | undefined): Promise<Trial> {
  const { ports, config, signal } = context
  const [repos, check] = [repo ? [repo] : [], repo?.check]
  const folder = join(ports.home.path, '_work', `doctor-${ports.newId()}`)
  await ports.home.prepare()
  return ports.worktrees.inScratch(folder, repos, signal, async (scratch) => {
    const setting = { context, folder, scratch }
    const place = { repos, workspace: scratch.workspace, sandbox: sandboxOf(ports, config, context.mind.root) }
    const prompt = await trialPrompt(context, scratch, check)
    const session = await runUnleased(setting, 'work', (own) => agentJob(ports, config, agent, place, own), prompt)
    const trial: Trial = { agent, check: check?.map(ports.mask), session, edited: await scratch.has(trialFile) }
    if (!check || !needsControl(trial)) return trial
    await scratch.remove(trialFile)
    return { ...trial, outside: (await runUnleased(setting, 'check', () => commandJob(config, check, place), '')).exit }
  })
}
