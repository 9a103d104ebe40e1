import type { Config } from '../../documents/config.js'
import type { CloseOutStep } from '../../events/shift/changes.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { causeOf } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { clip } from '../../projections/text.js'
import type { Act } from '../../rules/close-out/moves.js'
import { repoNamed } from '../sessions/job.js'
import type { Turn } from '../shift/turn.js'
import { look } from './look.js'
import { mergeUnattended } from './merge.js'
import { publish, recordStep, seal, tidy } from './publish.js'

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

async function perform(turn: Turn, config: Config, id: string, act: Act): Promise<void> {
  switch (act.kind) {
    case 'seal':
    case 'publish':
      await recordStep(turn, id, (task) =>
        act.kind === 'seal' ? seal(turn, config, task) : publish(turn, config, task, act.change),
      )
      return recordStep(turn, id, (task) => tidy(turn, config, task))
    case 'update':
      return recordStep(turn, id, (task) => update(turn, config, task, act.change))
    case 'look':
      return look(turn, config, { task: id, repo: act.change.repo })
    case 'merge':
      return mergeUnattended(turn, config, { task: id, repo: act.change.repo })
    case 'heart': {
      const data = await turn.world.readHeart(config)
      await turn.decide('closeout', () => [{ type: 'heart.read', data }])
    }
  }
}

/** Makes one move in the close-out of a finished task, and records its failure. */
export async function closeOut(turn: Turn, config: Config, id: string, act: Act): Promise<void> {
  await perform(turn, config, id, act).catch((error) => {
    const cause = causeOf(error)
    const data = { task: id, step: stepOf[act.kind], ...cause, reason: clip(cause.reason, limits.outputChars) }
    return turn.decide('closeout', () => [{ type: 'closeout.failed', data }])
  })
}
