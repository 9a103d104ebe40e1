import * as z from 'zod'
import { type Gitea, listGitea } from './gitea-api.js'

/** A review that was asked of a team, or whose author is gone, has none. */
const userSchema = z.object({ login: z.string() }).nullable()

const reviewSchema = z.object({
  id: z.int(),
  user: userSchema,
  state: z.string(),
  /** It counts towards the branch's protection. */
  official: z.boolean(),
  dismissed: z.boolean(),
})
type Review = z.infer<typeof reviewSchema>

export async function listReviews(gitea: Gitea, number: number): Promise<Review[]> {
  return (await listGitea(gitea, `pulls/${number}/reviews`, reviewSchema)).sort((a, b) => a.id - b.id)
}

/** Each reviewer's last approval or request for changes, unless it was dismissed. */
export function verdictsOf(reviews: Review[]): Review[] {
  const verdicts = reviews.filter(({ state }) => state === 'APPROVED' || state === 'REQUEST_CHANGES')
  return [...new Map(verdicts.map((it) => [it.user?.login, it])).values()].filter(({ dismissed }) => !dismissed)
}
