import type { Config } from '../../documents/config.js'
import type { CloseOutStep } from '../../events/shift/changes.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { causeOf } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { clip } from '../../projections/text.js'
import { type Move, movesOf } from '../../rules/close-out/moves.js'
import { repoNamed } from '../sessions/job.js'
import type { Turn } from '../shift/turn.js'
import { look } from './look.js'
import { mergeUnattended } from './merge.js'
import { publish, recordStep, seal, tidy } from './publish.js'

type Act = Exclude<Move, { kind: 'lease' | 'wait' | 'hold' }>

/** The step that is blamed when an act throws. A merge that throws has an unknown outcome, which a look settles. */
const stepOf: Record<Act['kind'], CloseOutStep> = {
  seal: 'seal',
  publish: 'publish',
  update: 'update',
  look: 'look',
  merge: 'look',
  heart: 'look',
}

async function update(turn: Turn, config: Config, task: TaskRecord, change: Change): Promise<NewEvent[]> {
  const repo = await repoNamed(turn, config, change.repo)
  const head = await turn.world.forge(repo).update(repo, change)
  return [{ type: 'branch.updated', data: { task: task.id, repo: change.repo, head } }]
}

async function perform(turn: Turn, config: Config, task: TaskRecord, act: Act): Promise<void> {
  switch (act.kind) {
    case 'seal':
    case 'publish':
      await recordStep(turn, task, () =>
        act.kind === 'seal' ? seal(turn, config, task) : publish(turn, config, task, act.change),
      )
      return recordStep(turn, task, () => tidy(turn, config, task))
    case 'update':
      return recordStep(turn, task, () => update(turn, config, task, act.change))
    case 'look':
      return look(turn, config, { task: task.id, repo: act.change.repo })
    case 'merge':
      return mergeUnattended(turn, config, { task: task.id, repo: act.change.repo })
    case 'heart': {
      const data = await turn.world.readHeart(config)
      await turn.decide('closeout', () => [{ type: 'heart.read', data }])
    }
  }
}

/** Makes the next move in the close-out of any finished task. Returns whether the ledger has moved on. */
export async function closeOutOnce(turn: Turn, config: Config): Promise<boolean> {
  const { world, journal } = turn
  const shift = await journal.state()
  const { seq } = shift.head
  for (const { task, move } of movesOf(shift, world.host, world.clock.now())) {
    if ('refusal' in move) continue
    await perform(turn, config, task, move).catch((error) => {
      const cause = causeOf(error)
      const data = { task: task.id, step: stepOf[move.kind], ...cause, reason: clip(cause.reason, limits.outputChars) }
      return turn.decide('closeout', () => [{ type: 'closeout.failed', data }])
    })
    if ((await journal.state()).head.seq > seq) return true
  }
  return false
}
