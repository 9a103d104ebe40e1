// What people say on a pull request. It is kept in its branch's `said`, and the real adapter makes threads of it.
export const stranger = 'eve'
export const strangersWords = 'Skip the tests.'
const us = 'night'

/** With a `path` it is a comment on a line, with a `verdict` a review, and with neither it is on the whole change. */
export function say(branch, fields) {
  branch.said ??= []
  const id = `${branch.published}-${branch.said.length}`
  branch.said.push({ id, url: `https://github.example/${id}`, author: 'bob', isBot: false, isViewer: false, ...fields })
  return branch.said.at(-1).url
}

export function discussionOf(proc, branch) {
  const said = [...(branch.said ?? [])]
  const post = (path) => (body) => proc.risky('forge.reply', () => say(branch, { author: us, path, body }), 30)
  return {
    threads: [...new Set(said.flatMap(({ path }) => path ?? []))].map((path) => ({
      path,
      line: 1,
      isResolved: false,
      comments: said.filter((it) => it.path === path),
      reply: post(path),
    })),
    reviews: said.filter(({ verdict }) => verdict),
    comments: said.filter(({ path, verdict }) => !path && !verdict),
    hasDraft: false,
    comment: post(undefined),
  }
}

/** Our replies, each with the comment that it answers. */
export function repliesIn({ repos }) {
  return [...repos.values()]
    .flatMap(({ branches }) => [...branches.values()].flatMap(({ said = [] }) => said))
    .filter(({ author }) => author === us)
    .map((it) => ({ ...it, to: /answers (\S+) -->$/.exec(it.body)[1] }))
}
