import { event, granted, holder, reaped, spawned } from '../support/story.js'

function discussion(trusted) {
  const comments = [{ id: 'c1', author: 'bob', text: 'Rename it.', trusted, own: false }]
  const threads = [{ url: 'u', path: 'a.js', line: 1, comments, unanswered: 'c1' }]
  return { repo: 'app', pullRequest: { number: 1, url: 'u' }, head: 'a-head', threads }
}

const on = { task: 'a', comment: 'c1' }

export const commented = event('comments.seen', { task: 'a', ...discussion(true), omitted: 0 })
export const replyReserved = (settles = true) =>
  event('reply.reserved', { ...on, tick: 't', holder: holder(), text: 'Done.', settles })
export const replyPosted = event('reply.posted', { ...on, url: 'u' })

export const sentToAnswer = (lease, trusted = true) =>
  granted('a', lease, { cause: 'repair', repairs: 'review-comments', comments: [discussion(trusted)] })
export const answeredIn = (lease) => [...sentToAnswer(lease), ...spawned('a', lease), ...reaped('a', lease, 'released')]
