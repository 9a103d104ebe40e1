// For stories with review comments. `app.review`, `comment`, `close` and `repliesOn` are alike on both forges.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A worker that adds a line to its task's file, keeps its prompt, and replies to each comment in that. */
export const answerer = `prompt=$(tee -a "$GATES/$SHIFTLEDGER_TASK.prompts")
echo fixed >> "$SHIFTLEDGER_TASK.txt"
for comment in $(echo "$prompt" | sed -n 's/^ *shiftledger report reply .* --to //p'); do
  shiftledger report reply 'Changed as asked.' --to "$comment"
done
touch "$SHIFTLEDGER_DONE"`

/** All that the `answerer` has been told about a task. */
export const promptsOf = (shop, task) => readFileSync(join(shop.root, 'gates', `${task}.prompts`), 'utf8')
