import type { SandboxSettings } from '../../events/sandbox.js'

/** The sandbox of one Mind on this machine. */
export interface Sandbox {
  settings: SandboxSettings
  /** shiftledger's own, which is hidden. */
  home: string
  mind: string
}

/** What an agent needs in the sandbox, and no other command gets. */
export interface AgentNeeds {
  /** The addresses of its model service. */
  urls: string[]
  /** The variables to pass in. A name may end in `*`. */
  env: string[]
  set?: Record<string, string>
  /** How it is given a state folder in place of the person's. */
  state?: {
    variable: string | string[]
    /** Where the agent looks within the folder that the variable names, if not in that one itself. */
    subfolder?: string
    /** The person's own folder. */
    source: string
    /** What it reads from there, or by a full path. Whatever it changes of these is dropped. */
    settings: string[]
    /** The file that it must be able to renew there. */
    login: string
  }
}

/** One command's place in the sandbox. It is plain data, since it is handed to another process. */
export interface Confinement extends Sandbox {
  /** Worktrees to write, each with the project's folder in the person's own checkout. */
  checkouts: { path: string; project: string }[]
  /** Other folders to write. */
  folders: string[]
  /** The folder of a supervised session. */
  session?: string
  /** `folder` is where its state is kept. */
  agent?: AgentNeeds & { folder: string }
}
