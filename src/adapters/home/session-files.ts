import { join } from 'node:path'
import type { SessionFolder } from '../ports/home.js'

export function sessionFiles(folder: string): SessionFolder['files'] {
  return {
    prompt: join(folder, 'prompt.md'),
    outbox: join(folder, 'outbox.jsonl'),
    done: join(folder, 'done'),
    stdout: join(folder, 'stdout.log'),
    stderr: join(folder, 'stderr.log'),
    supervisorLog: join(folder, 'supervisor.log'),
    handover: join(folder, 'handover'),
    agentState: join(folder, 'agent'),
    blocked: join(folder, 'blocked.json'),
  }
}
