import { type Standing, type Tone, toneOf } from '../../projections/shift/standing.js'

export type { Tone }

/** Colour has five meanings on this page, and a word always goes with it. */
const tones: Record<string, Tone> = {
  open: 'busy',
  running: 'busy',
  pending: 'busy',
  passed: 'good',
  green: 'good',
  ok: 'good',
  approved: 'good',
  draft: 'yours',
  blocked: 'yours',
  stopped: 'bad',
  dead: 'bad',
  failed: 'bad',
  red: 'bad',
  timeout: 'bad',
  orphaned: 'bad',
  broken: 'bad',
}

export function Badge({ word, tone = tones[word] ?? 'quiet' }: { word: string; tone?: Tone }) {
  return <span class={`badge ${tone}`}>{word}</span>
}

export function StandingBadge({ standing }: { standing: Standing }) {
  return <Badge word={standing} tone={toneOf[standing]} />
}
