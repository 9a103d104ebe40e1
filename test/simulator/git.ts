// A repo, as far as a close-out can tell. A commit on a branch knows the one file that it changes, and how many of
// the base's commits it has. A later commit of a branch holds all its earlier ones. Commits with the same
// `diff` differ only by an update from the base. A candidate is the merge `of` a head `onto` a list of other work.
import { isoTime } from '../../src/text/wording.js'

export function openRepo(name) {
  const commits = new Map()
  const base = []
  const since = (head) => base.slice(commits.get(head).baseHad)
  const workIn = (landings) => landings.map(({ head, commit }) => head ?? commit)

  const repo = {
    name,
    base,
    commits,
    /** By branch: `local` has each host's head, and `published` is the forge's. */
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
    /** Merges a head onto the base, or onto another head or candidate. */
    candidate(head, after) {
      const [own, ahead] = [commits.get(head), commits.get(after)]
      const before = ahead?.onto ?? workIn(ahead ? base.slice(0, ahead.baseHad) : base)
      const onto = ahead ? [...before, ahead.of ?? after] : before
      const clashes = (other) => commits.get(other)?.file === own.file && !repo.holdsWork(head, other)
      const conflicts = onto.slice(own.baseHad).some(clashes) ? [own.file] : []
      const commit = conflicts.length > 0 ? head : repo.commit({ ...own, of: head, onto })
      return { commit, onto: after ?? `${name}-base-${base.length}`, conflicts }
    },
    /** Whether a merge of the head would now leave the base with just this commit's files. */
    landsAs(head, commit) {
      const { of, onto } = commits.get(commit) ?? {}
      return commit === head ? !repo.isBehind(head) : of === head && `${onto}` === `${workIn(base)}`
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
