// In the sandbox a run cannot write its manifest, so it hands over what it learns, and its supervisor writes that.
import * as z from 'zod'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Ports } from '../../commands/ports.js'
import { messageOf } from '../../failure.js'
import { learn } from './edit-manifest.js'

export const lessonsFile = 'lessons.jsonl'

const newsSchema = z.object({ lesson: z.string().optional(), playbook: z.string().optional() })

export async function learnHandedOver(ports: Ports, mind: Mind, slug: string, folder: SessionFolder): Promise<void> {
  for (const { text } of await folder.handedOver(lessonsFile)) {
    try {
      await learn(ports, mind, slug, newsSchema.parse(JSON.parse(text)))
    } catch (error) {
      ports.warn(`A lesson of ${slug} was not kept: ${messageOf(error)}`)
    }
  }
}
