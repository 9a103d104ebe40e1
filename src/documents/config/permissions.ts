import { choice } from './values.js'

const claudeModes = ['auto', 'dontAsk', 'acceptEdits', 'plan', 'default', 'manual', 'bypassPermissions']
export const codexSandboxes = ['workspace-write', 'read-only', 'danger-full-access']

export const permissions = choice([...claudeModes, ...codexSandboxes])
