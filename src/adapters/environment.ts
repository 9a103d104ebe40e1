/**
 * What `git rev-parse --local-env-vars` lists, with the identity that a hook or a worker passes down.
 * GIT_CONFIG_COUNT stays: it is how a container gives git its credentials and safe folders.
 */
const gitLocal =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS|OBJECT_DIRECTORY|DIR|WORK_TREE|IMPLICIT_WORK_TREE|GRAFT_FILE|INDEX_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|SHALLOW_FILE|COMMON_DIR|AUTHOR_DATE|COMMITTER_DATE)$/
const session =
  /^(SHIFTLEDGER_(TASK|LEASE|ROLE|OUTBOX|DONE|MIND|MIND_WORKTREE|SLOT|AUTOMATION|STORE|TOKEN|REPORT_URL|REPORT_TOKEN)|CLAUDECODE|CLAUDE_CODE_CHILD_SESSION)$/
const committer = /^GIT_COMMITTER_(NAME|EMAIL)$/

/** This process's environment, less what would point a child at the repo, lease, service, store or agent session that started us. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const insideWorker = process.env.SHIFTLEDGER_LEASE !== undefined
  const isInherited = (name: string): boolean =>
    gitLocal.test(name) || session.test(name) || (insideWorker && committer.test(name))
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isInherited(name)))
}

const domain = 'worker.shiftledger.invalid'

/** A worker commits under its lease's name, so that its commits can be told from a person's wherever they end up. */
export function committerEnv(lease: string): Record<string, string> {
  return { GIT_COMMITTER_NAME: 'shiftledger worker', GIT_COMMITTER_EMAIL: `${lease}@${domain}` }
}

export function leaseOfCommitter(email: string): string | undefined {
  return email.endsWith(`@${domain}`) ? email.slice(0, -domain.length - 1) : undefined
}
