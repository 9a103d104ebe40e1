import { tierSchema } from '../../events/task.js'
import { routes } from '../../server/routes.js'
import { call } from '../data/api.js'
import { Action } from '../parts/action.js'

interface WriteProps {
  repos: string[]
  onWritten(ids: string[]): void
}

const textOf = (form: FormData, name: string): string | undefined => String(form.get(name) ?? '').trim() || undefined
const wordsOf = (form: FormData, name: string): string[] => textOf(form, name)?.match(/[^\s,]+/g) ?? []

function sharedOf(form: FormData): { witness?: string; repos?: string[] } {
  const [command, repo] = [textOf(form, 'witness')?.replace(/^`(.*)`$/, '$1'), textOf(form, 'repo')]
  if (command?.includes('`')) throw new Error('The witness cannot hold a backtick. Write $(…) instead.')
  return { witness: command && `\`${command}\``, repos: repo ? [repo] : undefined }
}

function SharedFields({ repos }: Pick<WriteProps, 'repos'>) {
  return (
    <>
      {repos.length > 1 && (
        <label>
          Repo
          <select name="repo">
            {repos.map((repo) => (
              <option key={repo}>{repo}</option>
            ))}
          </select>
        </label>
      )}
      <label>
        Witness: a command that passes once it is done (optional)
        <input
          name="witness"
          class="typed-code"
          placeholder="npm test -- parser"
          autocapitalize="off"
          spellcheck={false}
        />
      </label>
    </>
  )
}

export function NewTask({ repos, onWritten }: WriteProps) {
  const body = (
    <>
      <label>
        Title
        <input name="title" required autocomplete="off" />
      </label>
      <label>
        What should the worker do? (optional)
        <textarea name="body" rows={4} />
      </label>
      <SharedFields repos={repos} />
      <div class="pair">
        <label>
          Type
          <select name="type">
            <option value="">other</option>
            {['bug', 'feature', 'refactor', 'docs'].map((type) => (
              <option key={type}>{type}</option>
            ))}
          </select>
        </label>
        <label>
          Merge
          <select name="tier">
            <option value="judge">only by me</option>
            <option value="glance">once proven</option>
          </select>
        </label>
      </div>
      <label>
        Blocked by: ids of tasks, or REPO#123 (optional)
        <input name="blockedBy" autocapitalize="off" spellcheck={false} />
      </label>
    </>
  )
  async function run(form: FormData) {
    const [title = '', prompt, type] = ['title', 'body', 'type'].map((name) => textOf(form, name))
    const [tier, shared] = [tierSchema.parse(form.get('tier')), sharedOf(form)]
    if (tier !== 'judge' && !shared.witness)
      throw new Error('It needs a witness to be proven, and so to merge unattended.')
    const task = { title, body: prompt, type, tier, blockedBy: wordsOf(form, 'blockedBy'), ...shared }
    const outcome = await call(routes.newTask, {}, { body: task })
    onWritten(outcome.tasks)
    return outcome
  }
  return <Action label="New task" confirm={{ title: 'A new task', body, verb: 'Add for tonight' }} run={run} />
}

export function Import({ repos, onWritten }: WriteProps) {
  const body = (
    <>
      <label>
        Issues: numbers, keys or addresses
        <input name="references" placeholder="#42 app#7 ENG-12" autocapitalize="off" spellcheck={false} />
      </label>
      <label>
        Or every open issue with this label
        <input name="label" autocapitalize="off" />
      </label>
      <SharedFields repos={repos} />
    </>
  )
  async function run(form: FormData) {
    const references = wordsOf(form, 'references').map((word) => word.replace(/^\d+$/, '#$&'))
    const issues = { references, label: textOf(form, 'label'), ...sharedOf(form) }
    const outcome = await call(routes.importTasks, {}, { body: issues })
    onWritten(outcome.tasks)
    return outcome
  }
  return <Action label="Import" confirm={{ title: 'Import issues as tasks', body }} run={run} />
}
