import { attention } from '../../attention/documents/config.js'
import { laneSchema } from '../../events/task.js'
import { limits, minute, second } from '../../limits.js'
import { templateProblem } from '../../projections/merge/message.js'
import { alternatives } from '../spelling.js'
import { channelSchema } from './channels.js'
import { checkFallbacks } from './fallbacks.js'
import { type Kinds, permissions } from './kinds.js'
import { pricesSchema } from './prices.js'
import { sandbox } from './sandbox.js'
import { choice, command, duration, list, named, section, text, url, yesOrNo } from './values.js'

const agentSettings = {
  command: command
    .optional()
    .describe(
      'For `command` and `acp`, the whole command line. For the others, the executable, if it is not the usual one.',
    ),
  model: text.optional().describe('The model, as the agent names it.'),
  effort: text.optional().describe('The reasoning effort, as the agent names it.'),
  permissions: permissions
    .optional()
    .describe("Claude Code's permission mode (`auto` by default), or Codex's sandbox (`workspace-write`)."),
  network: yesOrNo.optional().describe("Whether commands in Codex's sandbox may use the network, loopback included."),
  allowed_tools: list(text)
    .default([])
    .describe('Tools that Claude Code may use without asking, and new ones that the hook is to allow.'),
  prices: pricesSchema
    .optional()
    .describe('For the [cost](agents.md#what-a-session-costs) of a session that gives none.'),
  fallback: text.optional().describe('Another agent, which [takes over](agents.md#several-agents) while it is paused.'),
  done_on_exit: yesOrNo.prefault('false').describe('Take exit status 0 as `done`.'),
}

function agentSchema(agents: Kinds['agents']) {
  const names = Object.keys(agents)
  const readyKinds = names.filter((name) => !agents[name]?.exampleCommand).map((name) => `"kind: ${name}"`)
  const meaning = `${alternatives(names.map((name) => `\`${name}\``))}.`
  return section({ kind: choice(names).prefault('command').describe(meaning), ...agentSettings })
    .superRefine(({ kind, command }, context) => {
      const example = command ? undefined : agents[kind]?.exampleCommand
      const ways = [...(kind === 'command' ? readyKinds : []), `"command: ${example}"`]
      if (example) context.addIssue({ code: 'custom', message: `has nothing to run. Add ${alternatives(ways)}.` })
    })
    .superRefine(({ kind, permissions }, context) => {
      const message = permissions && agents[kind]?.refusePermissions?.(permissions)
      if (message) context.addIssue({ code: 'custom', path: ['permissions'], message })
    })
}

const repoSchema = (forges: Kinds['forges']) =>
  section({
    path: text.optional().describe('The checkout. By default, the folder of that name beside the Mind.'),
    forge: choice(Object.keys(forges))
      .prefault('git')
      .describe(
        `${Object.entries(forges)
          .map(([name, { summary }]) => `\`${name}\` ${summary}`)
          .join('; ')}.`,
      ),
    url: url.optional().describe("With `forge: gitea`, the server's address, if the remote's does not show it."),
    token_env: text
      .regex(/^GITEA_TOKEN(_\w+)?$/, 'must name a variable that starts with GITEA_TOKEN_, such as GITEA_TOKEN_WORK.')
      .optional()
      .describe('With `forge: gitea`, the variable that holds the token, if not `GITEA_TOKEN`.'),
    trust: list(text)
      .optional()
      .describe('Names whose [review comments](forges.md#review-comments) are obeyed, beside those who may write.'),
    base: text
      .optional()
      .describe("The branch to merge into. By default the remote's HEAD, else main or master, else the current one."),
    method: choice(['merge', 'squash']).prefault('merge').describe('`merge` or `squash`.'),
    message: text
      .superRefine((template, context) => {
        const message = templateProblem(template)
        if (message) context.addIssue({ code: 'custom', message })
      })
      .optional()
      .describe('A [template](repos.md#messages) for commit messages. By default, the title and then the summary.'),
    setup: command.optional().describe('Runs in every fresh checkout, before the agent.'),
    setup_every_time: yesOrNo
      .optional()
      .describe(
        'Never [reuses a checkout](evidence.md#kept-checkouts): for a `setup` that prepares something outside it, such as a database.',
      ),
    copy: list(text).default([]).describe('Untracked files, such as `.env`, to copy into every fresh checkout.'),
    tests: list(text).optional().describe('Globs of test files, beside the usual names.'),
    guarded: list(text).optional().describe('Globs of files that only a person may merge, beside the usual ones.'),
    check: command
      .optional()
      .describe(
        "With `forge: git`, must pass before an unattended merge. With another, the pull request's checks count instead, and it runs only the old tests.",
      ),
  })

const timing = section({
  grace: duration.prefault('2m').describe('How long after ending without `done` a worker counts as crashed.'),
  timeout: duration.prefault('90m').describe('The longest that one session may run.'),
  stall: duration.prefault('20m').describe('The longest that a session may stay silent.'),
  late: duration.prefault('45m').describe('How long running workers may go on past `review-at`.'),
  kill: duration.prefault('10s').describe('The wait between SIGTERM and SIGKILL.'),
})

const mind = section({
  branch: text.optional().describe('Where ledgers, digests and task moves are committed, if not on the main branch.'),
})

const heart = section({
  command: command.describe('Prints `{"verdict","red_reasons":[],"yellow_reasons":[]}`.'),
})

const cluster = section({
  prefix: list(text).default([]).describe('Goes before each Slurm command, as `[ssh, gateway]` does.'),
})

/** shiftledger.yaml. The table in docs/reference/configuration.md is drawn from these descriptions. */
export const configSchema = (kinds: Kinds) =>
  section({
    agents: named(agentSchema(kinds.agents))
      .superRefine(checkFallbacks)
      .default({})
      .describe(
        '`worker` does tasks. `witness` checks them, and defaults to `worker`. `reviewer`, if set, reads each diff and may object.',
      ),
    repos: named(repoSchema(kinds.forges)).default({}).describe('The repos that tasks may name.'),
    delete_merged_branches: yesOrNo
      .optional()
      .describe(
        'Whether a close deletes merged tasks’ branches, here and on the remote. `clean` does unless it is `no`.',
      ),
    sandbox: sandbox.describe(
      '`on`, `off`, or what to add to the defaults of the [sandbox](sandbox.md). Off by default.',
    ),
    mind: mind.prefault({}),
    lanes: list(choice(laneSchema.options)).prefault(['any', 'local-dev']).describe('The lanes that this host offers.'),
    heart: heart.optional().describe('Your health check.'),
    notify: list(channelSchema(kinds.notifiers))
      .transform((channels) => channels.flat())
      .default([])
      .describe('Where alerts, which may wake you, are sent.'),
    timing: timing.prefault({}),
    cluster: cluster.prefault({}),
    attention: attention.prefault({}),
    store: text
      .regex(/^postgres(?:ql)?:\/\//, 'must start with postgres://. Leave it out to keep ledgers in files.')
      .optional()
      .describe('A `postgres://` address, to keep ledgers there. `$SHIFTLEDGER_STORE` beats it.'),
    host_timeout: duration
      .refine((ms) => ms >= second, 'must be a second or more.')
      .prefault(`${limits.hostTimeoutMs / minute}m`)
      .describe('With a `store`: how long this host may be silent before the others take its tasks.'),
  })
