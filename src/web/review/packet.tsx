import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { capital, plural } from '../../projections/text.js'
import { Badge } from '../parts/badge.js'
import { Empty, Fold } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { NextBadge } from '../shift/agenda.js'
import { type Scene, taskHref } from '../shift/scene.js'
import { Claims } from './claims.js'
import { Diff } from './diff.js'
import { Evidence } from './evidence.js'
import { TaskActions } from './task-actions.js'

function ChangeFold({ scene, task, changes }: { scene: Scene; task: string; changes: Change[] }) {
  const sum = (field: 'files' | 'insertions' | 'deletions') => changes.reduce((total, it) => total + it[field], 0)
  const headsOf = (list: Change[] = []) => list.map(({ head }) => head).join()
  const isLatest = headsOf(changes) === headsOf(scene.history.latest.tasks.get(task)?.result?.changes)
  const summary = (
    <>
      Diff <span class="soft">{plural(sum('files'), 'file')}</span> <span class="good">+{sum('insertions')}</span>{' '}
      <span class="bad">−{sum('deletions')}</span>
    </>
  )
  return (
    <Fold summary={summary}>
      {isLatest ? (
        <Diff slot={scene.slot} task={task} heads={headsOf(changes)} />
      ) : (
        <Empty>The branch has moved since this moment. End the replay to see its diff.</Empty>
      )}
    </Fold>
  )
}

/** A task's proof packet, with the worker's word apart from what others found. */
export function Packet({ scene, task }: { scene: Scene; task: TaskRecord }) {
  const { slot, shift, status, agenda } = scene
  const item = agenda.find((it) => it.task === task.id)
  const standing = status.tasks.find(({ id }) => id === task.id)
  const changes = task.result?.changes ?? []
  return (
    <article class="panel packet" aria-label={task.id}>
      <header>
        <div>
          <h2>
            <a href={taskHref(scene, task.id)}>{task.document.title || task.id}</a>
          </h2>
          <p class="soft">
            {task.id} · tier {task.document.tier}
            {task.reviewed && ` · you ${task.reviewed} it`}
          </p>
        </div>
        {item && item.next !== 'done' ? <NextBadge next={item.next} /> : standing && <Badge word={standing.state} />}
      </header>
      <div class="sides">
        <div>
          <h3>The worker says</h3>
          <Claims slot={slot} task={task} />
        </div>
        <div>
          <h3>Checked independently</h3>
          <Evidence shift={shift} task={task} />
        </div>
      </div>
      {changes.length > 0 && <ChangeFold scene={scene} task={task.id} changes={changes} />}
      <footer class="choice">
        <p class="soft">{!task.question && <Words text={capital(item?.what ?? standing?.reason ?? '')} />}</p>
        <TaskActions scene={scene} task={task} isFaulty={item?.next === 'fix'} />
      </footer>
    </article>
  )
}
