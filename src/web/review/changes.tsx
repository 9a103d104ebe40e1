import { useMemo, useState } from 'preact/hooks'
import type { Proof } from '../../projections/evidence/proof.js'
import type { ReplyOf } from '../../server/route.js'
import type { Routes } from '../../server/routes.js'
import type { Comments } from '../diff/comments.js'
import { Diff } from '../diff/diff.js'

export type Diffs = ReplyOf<Routes['diff']>['diffs']

/** Work that came back opens at what is new since the person last looked. */
export function Changes({ diffs, proof, comments }: { diffs: Diffs; proof: Proof; comments?: Comments }) {
  const [wantsAll, setWantsAll] = useState(false)
  const isBack = diffs.some(({ since }) => since)
  const news = useMemo(() => diffs.map(({ repo, diff, since }) => ({ repo, diff: since?.diff ?? diff })), [diffs])
  return (
    <Diff diffs={wantsAll ? diffs : news} proof={proof} comments={comments}>
      {isBack && (
        <div class="switch">
          <button type="button" aria-pressed={!wantsAll} onClick={() => setWantsAll(false)}>
            Since you looked
          </button>
          <button type="button" aria-pressed={wantsAll} onClick={() => setWantsAll(true)}>
            Whole change
          </button>
        </div>
      )}
    </Diff>
  )
}
