import * as z from 'zod'

// In an agent's output, a field that is missing or odd must not cost the rest of its line.
export const count = z.int().nonnegative().catch(0)
export const text = z.string().catch('')
