// What people say on a pull request. Everyone has read access, and `repo.permissions` says who has more.
const states = { COMMENT: 'COMMENTED', APPROVED: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', PENDING: 'PENDING' }

/** The account that gh is logged in to. */
export const viewerLogin = 'someone'

export function commentBy(pull, as, body, kind) {
  pull.said = (pull.said ?? 0) + 1
  const author = { __typename: as.endsWith('[bot]') ? 'Bot' : 'User', login: as.replace('[bot]', '') }
  const [id, url] = [`${kind}_${pull.said}`, `${pull.url}#${kind}-${pull.said}`]
  return { id, url, body, author, viewerDidAuthor: as === viewerLogin, isMinimized: false, state: 'SUBMITTED' }
}

export function replyIn(pull, thread, as, body) {
  thread.comments.push(commentBy(pull, as, body, 'discussion'))
  return thread.comments.at(-1)
}

/** `verdict` is COMMENT, APPROVED or REQUEST_CHANGES. Each of `comments` is `{ path, line, body }`. */
export function addReview(pull, { as = 'bob', verdict = 'COMMENT', body = '', comments = [] } = {}) {
  const review = { ...commentBy(pull, as, body, 'review'), state: states[verdict] }
  pull.reviews.push({ ...review, comments: { totalCount: comments.length } })
  for (const { path, line, body } of comments) {
    const thread = { id: `${pull.id}#${pull.threads.length}`, path, line, isResolved: false, comments: [] }
    pull.threads.push(thread)
    replyIn(pull, thread, as, body).state = verdict === 'PENDING' ? 'PENDING' : 'SUBMITTED'
  }
}
