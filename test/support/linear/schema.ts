// The part of Linear's schema that the adapter uses. `npm run lint` checks each type here against @linear/sdk's.
import type { LinearDocument as Linear } from '@linear/sdk'

/** Some of the fields of one of the SDK's types. A date travels as text. */
type Part<Whole> = Whole extends Date
  ? string
  : Whole extends (infer Item)[]
    ? Part<Item>[]
    : Whole extends object
      ? { [Key in keyof Whole]?: Part<Whole[Key]> }
      : Whole

const page = <Node>(node: Node) => ({ nodes: [node], pageInfo: { hasNextPage: false, endCursor: '' } })

const state = { id: '', type: '', position: 0.5 } satisfies Part<Linear.WorkflowState>
const user = { displayName: '' } satisfies Part<Linear.User>
const brief = { url: '', trashed: false, state } satisfies Part<Linear.Issue>
const comment = { body: '', createdAt: '', user } satisfies Part<Linear.Comment>
const relation = { type: '', issue: brief } satisfies Part<Linear.IssueRelation>

/** A sample of every answer. The server's schema is drawn from these, so it has no field that the SDK lacks. */
export const samples = {
  issue: {
    ...brief,
    id: '',
    identifier: '',
    number: 0.5,
    title: '',
    description: '',
    creator: user,
    comments: page(comment),
    inverseRelations: page(relation),
    team: { states: page(state) },
  },
  update: { success: true },
  issueFilter: {
    team: { key: { eqIgnoreCase: '' } },
    labels: { some: { name: { eqIgnoreCase: '' } } },
    state: { type: { nin: [''] } },
  },
  stateFilter: { type: { eq: '' } },
  updateInput: { stateId: '' },
} satisfies {
  issue: Part<Linear.Issue>
  update: Part<Linear.IssuePayload>
  issueFilter: Linear.IssueFilter
  stateFilter: Linear.WorkflowStateFilter
  updateInput: Linear.IssueUpdateInput
}
