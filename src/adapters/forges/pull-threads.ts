// Makes threads of what a host says of a pull request's reviews, and replies in them.
import type { Comment, Thread } from '../../events/comments.js'
import { limits } from '../../limits.js'
import { link } from '../../text/markdown.js'
import { clip } from '../../text/printable.js'
import type { Repo } from '../ports/repos.js'
import type { HostedComment, HostedDiscussion, HostedReview, HostedThread, PullHost } from './pull-host.js'

/** We may act as the person's own account, so only this tells our reply from theirs. A quotation of it does not match. */
const marker = /\n<!-- shiftledger answers (\S*) -->\s*$/

export const isSigned = (body: string): boolean => marker.test(body)

export const signed = (text: string, comment = ''): string => `${text}\n\n<!-- shiftledger answers ${comment} -->`

/** A request for changes stands until it is dismissed, or its author approves. */
function isOpen(review: HostedReview, all: HostedReview[]): boolean {
  const later = all.slice(all.indexOf(review)).filter(({ author }) => author === review.author)
  return !later.some(({ verdict }) => verdict === 'approved' || verdict === 'dismissed')
}

/** A review's summary and a comment on the whole pull request are threads of their own, answered at its foot. */
function threadsIn({ threads, reviews, comments, hasDraft, comment }: HostedDiscussion): HostedThread[] {
  const atFoot = (first: HostedComment | undefined) => (body: string) =>
    comment(`In reply to ${link('this comment', first?.url ?? '')}:\n\n${body}`)
  const alone = (first: HostedComment, isResolved = false): HostedThread => ({
    path: null,
    line: null,
    isResolved,
    comments: [first],
    reply: atFoot(first),
  })
  const summaries = reviews
    .filter(({ body, verdict, hasComments }) => body.trim() !== '' || (verdict === 'changes' && !hasComments))
    .map((review) => alone({ ...review, body: review.body || 'Changes are requested.' }, !isOpen(review, reviews)))
  // A reply on a line would join a review that the person is still writing, or send it.
  const inline = hasDraft ? threads.map((thread) => ({ ...thread, reply: atFoot(thread.comments[0]) })) : threads
  return [...inline, ...summaries, ...comments.map((it) => alone(it))]
}

interface Reading {
  threads: HostedThread[]
  isTrusted(comment: HostedComment): boolean
  /** Of a reply of ours, the comment that it answers. */
  answers(comment: HostedComment): string | undefined
}

/** The host is asked about each author, since what it shows beside a name does not tell who may write. */
async function read(host: PullHost, repo: Repo, discussion: HostedDiscussion): Promise<Reading> {
  const all = threadsIn(discussion)
  const authors = [...all.flatMap(({ comments }) => comments), ...discussion.reviews]
  const listed = (repo.trust ?? []).map((name) => name.replace(/^@/, '').toLowerCase())
  const trusted = new Set<string>()
  for (const [author, isBot] of new Map(authors.map(({ author, isBot }) => [author, isBot]))) {
    // safeguard: a comment's author may write
    if (listed.includes(author.toLowerCase()) || (!isBot && (await host.mayWrite(author)))) trusted.add(author)
  }
  const isTrusted = ({ author }: HostedComment): boolean => trusted.has(author)
  const answers = (it: HostedComment) => (it.isViewer || isTrusted(it) ? marker.exec(it.body)?.[1] : undefined)
  // A reply that a host could not put into its thread stands alone, with what was said to it.
  const threads: HostedThread[] = []
  for (const thread of all) {
    const answered = thread.comments[0] && answers(thread.comments[0])
    const origin = threads.find(({ comments }) => comments.some(({ id }) => id === answered))
    if (origin) origin.comments = [...origin.comments, ...thread.comments]
    else threads.push({ ...thread })
  }
  return { threads, isTrusted, answers }
}

/** Its first comment and its last few. No number of other people's can push out one that is to be obeyed. */
function shortened(comments: Comment[]): Comment[] {
  const ends = (list: Comment[]): Comment[] => [...list.slice(0, 1), ...list.slice(1 - limits.commentsPerThread)]
  const heeded = comments.filter(({ trusted, own }) => trusted || own)
  const kept = new Set([...ends(heeded), ...ends(comments.filter((it) => !heeded.includes(it)))])
  return comments.filter((it) => kept.has(it))
}

function threadOf({ path, line, comments: hosted }: HostedThread, { isTrusted, answers }: Reading): Thread | [] {
  const comments = hosted.map((it) => {
    const own = answers(it) !== undefined
    const text = clip(
      (own ? it.body.replace(marker, '').replace(/^In reply to .*/, '') : it.body).trim(),
      limits.commentChars,
    )
    return { id: it.id, author: it.author, text, trusted: isTrusted(it), own }
  })
  if (comments.every(({ own }) => own)) return []
  const last = comments.findLast(({ trusted, own }) => trusted && !own)?.id
  const unanswered = last === undefined || hosted.some((it) => answers(it) === last) ? null : last
  return { url: hosted[0]?.url ?? '', path, line, comments: shortened(comments), unanswered }
}

/** The unresolved threads, and the trusted people whose requests for changes stand. */
export async function readThreads(
  host: PullHost,
  repo: Repo,
  discussion: HostedDiscussion,
): Promise<{ threads: Thread[]; changesRequestedBy?: string[] }> {
  const { reviews } = discussion
  const reading = await read(host, repo, discussion)
  const requests = reviews.filter((it) => it.verdict === 'changes' && isOpen(it, reviews) && reading.isTrusted(it))
  return {
    threads: reading.threads.flatMap((thread) => (thread.isResolved ? [] : threadOf(thread, reading))),
    ...(requests.length > 0 && { changesRequestedBy: [...new Set(requests.map(({ author }) => author))] }),
  }
}

export async function reply(
  host: PullHost,
  repo: Repo,
  number: number,
  id: string,
  text: string,
): Promise<string | null> {
  const { threads, answers } = await read(host, repo, await host.discussion(number))
  // safeguard: the marker in a reply
  const earlier = threads.flatMap(({ comments }) => comments).find((it) => answers(it) === id)
  const thread = threads.find(({ comments }) => comments.some((it) => it.id === id))
  return earlier?.url ?? thread?.reply(signed(text, id)) ?? null
}
