import type * as z from 'zod'
import { quoted, suggestion } from '../spelling.js'

type Agents = Record<string, { fallback?: string | undefined }>

/** An agent's fallback, then that one's, and so on. A cycle ends at the first name that comes again. */
export function fallbackNames(agents: Agents, name: string): string[] {
  const names = new Set<string>()
  for (let next = agents[name]?.fallback; next && !names.has(next); next = agents[next]?.fallback) names.add(next)
  return [...names]
}

function problemWith(agents: Agents, name: string): string | undefined {
  const [fallback, ...rest] = fallbackNames(agents, name)
  if (fallback === undefined) return undefined
  const others = Object.keys(agents).filter((other) => other !== name)
  if (!Object.hasOwn(agents, fallback)) {
    const mend = others.length > 0 ? suggestion(fallback, others) : 'Add it under agents.'
    return `names ${quoted(fallback)}, which is no agent. ${mend}`
  }
  const chain = [fallback, ...rest]
  return chain.includes(name) ? `forms a cycle: ${[name, ...chain].join(' → ')}. Remove one fallback.` : undefined
}

export function checkFallbacks(agents: Agents, context: z.RefinementCtx): void {
  for (const name of Object.keys(agents)) {
    const message = problemWith(agents, name)
    if (message) context.addIssue({ code: 'custom', path: [name, 'fallback'], message })
  }
}
