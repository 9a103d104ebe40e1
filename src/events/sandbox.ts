import * as z from 'zod'

/** What the person added to the sandbox's defaults. */
export const sandboxSchema = z.object({
  network: z.array(z.string()),
  write: z.array(z.string()),
  hide: z.array(z.string()),
  env: z.array(z.string()),
})
export type SandboxSettings = z.infer<typeof sandboxSchema>

/** What the sandbox refused, under the key of `sandbox` that would allow it. */
export const blockedSchema = z.object({ network: z.array(z.string()), write: z.array(z.string()) })
export type Blocked = z.infer<typeof blockedSchema>
