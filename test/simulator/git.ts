// A repo, as far as a close-out can tell. A commit on a branch knows the one file that it changes, and how many of
// the base's commits it has. A later commit of a branch holds all its earlier ones. Commits with the same
// `diff` differ only by an update from the base.
import { isoTime } from '../../src/text/wording.js'

export function openRepo(name) {
  const commits = new Map()
  const base = []
  const since = (head) => base.slice(commits.get(head).baseHad)

  const repo = {
    name,
    base,
    commits,
    /** By branch: `local` is the worktree's head, `published` the forge's. */
    branches: new Map(),
    commit(fields) {
      const head = `${name}-${commits.size}`
      commits.set(head, { ...fields, order: commits.size, checks: undefined })
      return head
    },
    later: (a, b) => (b && commits.get(b).order > commits.get(a).order ? b : a),
    /** A base that starts red is mended by the first change that says so, or by hand. */
    isRed: false,
    isRedAt: (had) => repo.isRed && !base.slice(0, had).some(({ mends }) => mends),
    isBehind: (head) => since(head).length > 0,
    conflicts(head) {
      const { file } = commits.get(head)
      return since(head).some((landed) => landed.file === file && !repo.holdsWork(head, landed.head)) ? [file] : []
    },
    /** Whether a stacked head has taken in the work of another. */
    holdsWork: (head, other) =>
      !!other && !!commits.get(head).holds?.some((held) => commits.get(held).diff === commits.get(other).diff),
    landingOf: (head) => base.find((landed) => landed.head === head),
    land(head, by, now) {
      const { file, task, manner } = commits.get(head)
      base.push({
        commit: `${name}-merge-${base.length}`,
        at: isoTime(now),
        revertedBy: null,
        head,
        file,
        task,
        by,
        mends: manner === 'mends the base',
      })
      return base.at(-1)
    },
  }
  return repo
}
