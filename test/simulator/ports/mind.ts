import { kinds } from '../../../src/adapters/kinds.js'
import { parseConfig } from '../../../src/documents/config.js'
import { parseTask } from '../../../src/documents/task.js'
import { taskIdOf } from '../../../src/events/task.js'
import { limits } from '../../../src/limits.js'
import { anchorsIn } from '../../../src/projections/mind/trailer.js'

export const mindRoot = '/mind'
const configs = new Map()

/** `checkout` is what the person has, on every host; `commits` are the branch, each with all its files. */
export function openMind(files) {
  const first = { commit: 'mind-0', files, anchors: [] }
  return { tasks: [], checkout: new Map(files), commits: [first], pulled: first }
}

/** The person commits these files and pushes them. Unless they pull, their checkout lacks what shifts have written. */
export function handIn(mind, files, { pulls }) {
  const { commits, checkout } = mind
  commits.push({ commit: `mind-${commits.length}`, files: new Map([...commits.at(-1).files, ...files]), anchors: [] })
  if (pulls) checkout.clear()
  for (const [path, text] of pulls ? commits.at(-1).files : files) checkout.set(path, text)
  mind.pulled = { files: new Map(checkout) }
  mind.tasks = [...checkout].flatMap(([path, text]) =>
    /^(draft|active)\/.*\.md$/.test(path) ? parseTask(path, text) : [],
  )
}

function configOf(text) {
  if (!configs.has(text)) configs.set(text, parseConfig(text, `${mindRoot}/shiftledger.yaml`, kinds))
  return configs.get(text)
}

export function anchorsOf({ commits }, slot) {
  return commits.flatMap(({ commit, anchors }) =>
    anchors.filter((anchor) => anchor.slot === slot).map(({ seq, hash }) => ({ seq, hash, commit })),
  )
}

function fetchTip({ commits, pulled }) {
  const { files } = commits.at(-1)
  const fetched = { commits: [...commits] }
  return {
    branch: 'main',
    paths: [...files.keys()],
    read: async (path) => files.get(path),
    pulled: async (path) => pulled.files.get(path),
    unpublished: new Set(),
    cursor: async (slot) => anchorsOf(fetched, slot).at(-1),
    workerEdits: async () => [],
  }
}

/** A fast-forward push: false when the branch has moved. */
function push(sim, parents, { message, edits }) {
  const { commits } = sim.mind
  if (commits.length !== parents) return false
  const files = new Map(commits.at(-1).files)
  for (const { path, text } of edits) text === null ? files.delete(path) : files.set(path, text)
  commits.push({ commit: `mind-${parents}`, files, anchors: anchorsIn(message) })
  return true
}

export function simulatedMind(sim, proc) {
  const { checkout, commits } = sim.mind
  const idsUnder = (folder) =>
    new Set([...commits.at(-1).files.keys()].filter((path) => path.startsWith(folder)).map(taskIdOf))

  function read(path) {
    const text = checkout.get(path.replace(`${mindRoot}/`, ''))
    proc.knows.brief = sim.briefs.get(text) ?? proc.knows.brief
    return text
  }

  async function write(_config, draft) {
    for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
      const [parents, tree] = await proc.risky('mind.fetch', () => [commits.length, fetchTip(sim.mind)], 20)
      const drafted = await draft(tree)
      if (!drafted) return { outcome: 'unchanged', branch: 'main', advice: null }
      if (await proc.risky('mind.push', () => push(sim, parents, drafted), 20))
        return { outcome: 'committed', branch: 'main', commit: `mind-${parents}`, advice: null }
    }
    return { outcome: 'rejected', commit: 'kept', reason: 'main kept moving' }
  }

  return {
    root: mindRoot,
    config: () => proc.call('mind.config', () => configOf(checkout.get('shiftledger.yaml'))),
    read: (path) => proc.call('mind.read', () => read(path)),
    slots: () =>
      proc.call('mind.slots', () =>
        [...checkout.keys()].flatMap((path) => /^batches\/(.*)\.md$/.exec(path)?.[1] ?? []),
      ),
    catalog: () =>
      proc.call('mind.shelf', () => ({
        tasks: sim.mind.tasks,
        unreadable: [],
        active: idsUnder('active/'),
        complete: idsUnder('complete/'),
      })),
    branch: async () => undefined,
    identity: async () => commits[0].commit,
    hasLeft: async () => false,
    write,
    advanceCheckout: async () => null,
    traces: (_config, slot) =>
      proc.risky('mind.fetch', () => ({ anchors: anchorsOf(sim.mind, slot), workerEdits: [] })),
    copies: () =>
      proc.risky('mind.fetch', () => [
        { where: 'in the checkout', paths: [...checkout.keys()], read: async (path) => checkout.get(path) },
      ]),
    diagnose: async () => undefined,
  }
}
