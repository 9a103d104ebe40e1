import type * as z from 'zod'
import { choice } from './values.js'

export interface AgentKind {
  /** Set for a kind that has no program of its own, and so needs a `command`. */
  exampleCommand?: string
  /** Why it cannot take these `permissions`. The message reads on from the key's name. */
  refusePermissions?(permissions: string): string | undefined
}

export interface ForgeKind {
  /** What it does, read on from its name. */
  summary: string
}

interface NotifierKind {
  /** The keys of its item under `notify`. The one that bears its own name chooses it. */
  settings: Record<string, z.ZodType>
}

/** What a configuration may name. The adapters supply it, so that each is listed in one place. */
export interface Kinds {
  agents: Record<string, AgentKind>
  forges: Record<string, ForgeKind>
  notifiers: Record<string, NotifierKind>
}

const claudeModes = ['auto', 'dontAsk', 'acceptEdits', 'plan', 'default', 'manual', 'bypassPermissions']
export const codexSandboxes = ['workspace-write', 'read-only', 'danger-full-access']

export const permissions = choice([...claudeModes, ...codexSandboxes])
