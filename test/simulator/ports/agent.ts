import { emptyTranscript, usedSince } from '../../../src/adapters/agents/transcript.js'

/** Each line of its output is some fields of its transcript, as JSON. Its totals include a session's earlier runs. */
export const simulatedAgent = {
  command: (config, _writable, session) => [...config.command, ...(session ? [session] : [])],
  reader(_mask, counted) {
    let transcript = emptyTranscript()
    return {
      read(line) {
        if (line.startsWith('{')) transcript = { ...transcript, ...JSON.parse(line) }
      },
      transcript: () => ({ ...transcript, usage: usedSince(transcript.usage, counted) }),
    }
  },
  diagnose: async () => undefined,
}
