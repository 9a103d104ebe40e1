import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Issue } from '../../adapters/ports/issues.js'
import type { Mind, TaskCatalog } from '../../adapters/ports/mind.js'
import { createFile } from '../../adapters/scaffold.js'
import type { Config, RepoConfig } from '../../documents/config.js'
import { type IssueReference, issueReferenceOf } from '../../documents/issue-reference.js'
import { alternatives, quoted } from '../../documents/spelling.js'
import { withHeader } from '../../documents/task/edit.js'
import { importedTemplate, withBlockersNamed, withIssue } from '../../documents/task/imported.js'
import type { Task } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Ports } from '../ports.js'
import type { MindRef } from '../shift/context.js'
import { idsIn, onlyRepo } from './new-task.js'

export interface ImportRequest {
  /** `#42`, `app#42`, `acme/app#42`, `ENG-42` or addresses. */
  references: string[]
  label?: string
  /** Where new tasks work, if not in their issues' own repo. A bare number or a label means the first. */
  repos?: string[]
  /** The label is looked for in this team of Linear's. */
  linearTeam?: string
  /** The person's own, for each of the tasks. */
  witness?: string
}

export interface Imported {
  id: string
  url: string
  /** In the Mind. Null when it has no file to run from. */
  path: string | null
  /** `closed` and `complete` mean that nothing was written. */
  change: 'created' | 'updated' | 'unchanged' | 'closed' | 'complete'
}

interface Source {
  ports: Ports
  mind: Mind
  config: Config
  request: ImportRequest
}

function referenceIn(text: string): IssueReference {
  const reference = issueReferenceOf(text)
  if (reference) return reference
  throw new Failure(
    'usage',
    `${quoted(text)} names no issue. Write "#42", app#42, OWNER/REPO#42, ENG-42 or its address.`,
  )
}

async function repoNamed({ ports, mind, config }: Source, name: string): Promise<RepoConfig> {
  const repo = await ports.worktrees.find(config, mind.root, name)
  if (repo) return repo
  const known = alternatives(config.repos.map((it) => it.name))
  throw new Failure('no-repo', `${quoted(name)} is no repo of this Mind.${known && ` Name ${known}.`}`)
}

/** The configured repos, after the one that is meant. A bare number or a label must mean one. */
async function reposFor(source: Source, reference?: IssueReference): Promise<RepoConfig[]> {
  const { config, request } = source
  const isBare = !reference || ('number' in reference && !reference.slug)
  const written = isBare && reference && 'repo' in reference ? reference.repo : undefined
  const name = written ?? request.repos?.[0] ?? (isBare ? onlyRepo(config)[0] : undefined)
  return name === undefined ? config.repos : [await repoNamed(source, name), ...config.repos]
}

async function readIssues(source: Source): Promise<Issue[]> {
  const { issues } = source.ports
  const { label, linearTeam } = source.request
  const references = source.request.references.map(referenceIn)
  if (label) references.push(...(await issues.labelled(linearTeam ? [] : await reposFor(source), label, linearTeam)))
  if (references.length > limits.issuesPerImport) {
    const found = `That is ${references.length} issues, and one import takes at most ${limits.issuesPerImport}`
    throw new Failure('too-many-issues', `${found}. Choose a narrower label.`)
  }
  const read = new Map<string, Issue>()
  for (const reference of references) {
    const issue = await issues.read(await reposFor(source, reference), reference)
    read.set(issue.address, issue)
  }
  return [...read.values()]
}

/** With the text to write, if there is any. */
interface Outcome extends Imported {
  text?: string
}

function outcomeOf({ config, request }: Source, catalog: TaskCatalog, issue: Issue, known: Task | undefined): Outcome {
  const [id, url] = [known?.id ?? issue.id, issue.address]
  if (catalog.complete.has(id)) return { id, url, path: null, change: 'complete' }
  if (issue.isClosed) return { id, url, path: known?.path ?? null, change: 'closed' }
  if (known) {
    const own = request.witness ? withHeader(known.text, 'Witness', request.witness) : known.text
    return { id, url, path: known.path, change: 'updated', text: withIssue(own, issue, issue.blockers) }
  }
  if (idsIn(catalog).has(id))
    throw new Failure('exists', `The id ${id}, which ${url} would get, is another task's. Rename that task, or pull.`)
  const repos = request.repos ?? (issue.repo ? [issue.repo] : onlyRepo(config))
  const template = importedTemplate(url, repos, request.witness)
  return { id, url, path: `draft/${id}.md`, change: 'created', text: withIssue(template, issue, issue.blockers) }
}

/**
 * Writes issues as tasks in the person's checkout, or brings their tasks up to date. Every issue is read before the first
 * is written. No shift reads an issue's text again.
 */
export async function importTasks(ports: Ports, ref: MindRef, request: ImportRequest): Promise<Imported[]> {
  const mind = ports.mind(ref.mind, ref.config)
  const source = { ports, mind, config: await mind.config(), request }
  const issues = await readIssues(source)
  const catalog = await mind.catalog(source.config)
  // A copy in active/ comes first, and beats the draft that it was made from.
  const known = new Map(
    catalog.tasks.toReversed().flatMap((task) => (task.importedFrom ? [[task.importedFrom, task]] : [])),
  )
  const outcomes = issues.map((issue) => outcomeOf(source, catalog, issue, known.get(issue.address)))
  const ids = new Map([...known].map(([url, { id }]) => [url, id]))
  const texts = new Map([...known.values()].map(({ path, text }) => [path, text]))
  const before = new Map(texts)
  for (const { id, url, path, text } of outcomes) {
    if (path === null || text === undefined) continue
    ids.set(url, id)
    texts.set(path, text)
  }
  const written = new Set<string | null>()
  for (const [path, unnamed] of texts) {
    const [file, text] = [join(mind.root, path), withBlockersNamed(unnamed, (address) => ids.get(address))]
    if (text === before.get(path)) continue
    if (before.has(path)) await writeFileAtomic(file, text)
    else if (!(await createFile(file, text))) throw new Failure('exists', `${path} has just appeared. Import again.`)
    written.add(path)
  }
  return outcomes.map(({ text: _text, ...it }) =>
    it.change === 'updated' && !written.has(it.path) ? { ...it, change: 'unchanged' } : it,
  )
}
