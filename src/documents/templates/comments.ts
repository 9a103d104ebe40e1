import type { Discussion, Thread } from '../../events/comments.js'
import { code, fence } from '../../text/markdown.js'
import { shellWord } from '../../text/shell.js'

function threadOf({ path, line, comments, unanswered }: Thread, repo: string): string {
  const place = path === null ? 'the whole change' : `${code(path)}${line === null ? '' : `, line ${line}`}`
  return [
    `### On ${place}, in ${repo}`,
    ...comments.map(({ author, text, own }) => `${own ? 'You' : code(author)} wrote:\n\n${fence(text)}`),
    `    shiftledger report reply "what you changed, or why not" --to ${shellWord(unanswered ?? '')}`,
  ].join('\n\n')
}

const advice =
  'Do what each asks, within the task, or explain why not. Then send its reply, which is posted for you. If you ' +
  'refuse what one asks for, report a decision too.'

/** The part of a worker's prompt that gives it review comments. */
export function commentsPrompt(discussions: Discussion[] = []): string {
  const threads = discussions.flatMap(({ repo, threads }) => threads.map((thread) => threadOf(thread, repo)))
  return threads.length === 0 ? '' : ['## Review comments', advice, ...threads].join('\n\n')
}
