import type { Call } from '../command.js'

/** What, beside the home, decides which Minds are briefed and how. */
export function questionOf({ mind, config }: Call['options'], byHook: boolean): string {
  return JSON.stringify([process.cwd(), mind, config, byHook])
}
