import { basename, join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { parseManifest } from '../../documents/automations/manifest.js'
import { parseTask } from '../../documents/task.js'
import { taskIdOf } from '../../events/task.js'
import { limits } from '../../limits.js'
import { recordsOf } from '../../projections/automations/state.js'
import { besideLedger } from '../../projections/mind/view.js'
import { type Entry, entryOf, shiftEntries, taskEntry } from '../../projections/recall/entries.js'
import { shiftProjection } from '../../projections/shift/projection.js'
import { clip } from '../../projections/text.js'
import { automationsOf } from '../automations/journal.js'
import { survey } from '../automations/survey.js'
import { type Source, shiftSources } from '../derive.js'
import { registryOf } from '../registry.js'
import { recordPath } from '../shift/read-brief.js'
import type { World } from '../world.js'

function fileSource(world: World, mind: Mind, path: string, read: (text: string) => Entry[]): Source<Entry[]> {
  const stamp = world.files.stamp(join(mind.root, path))
  return { name: path, stamp, read: async () => read((await mind.read(path)) ?? '') }
}

export function taskSources(world: World, mind: Mind): Source<Entry[]>[] {
  return ['draft', 'active', 'complete']
    .flatMap((folder) => world.files.markdownUnder(mind.root, folder))
    .filter((path) => !/\/readme\.md$/i.test(path))
    .map((path) => fileSource(world, mind, path, (text) => [taskEntry(parseTask(path, text))]))
}

/** A shift of another home is known by the Mind's copy of its ledger, or else by its record. */
function foreignSource(world: World, mind: Mind, slot: string): Source<Entry[]> {
  const [copy, path] = [join(mind.root, besideLedger(slot, 'jsonl')), recordPath(slot)]
  const stamp = world.files.stamp(copy)
  const read = async (): Promise<Entry[]> => shiftEntries(await world.journal(copy, shiftProjection).state())
  if (stamp !== undefined) return { name: copy, stamp, read }
  return fileSource(world, mind, path, (text) =>
    /^## +digest\b/im.test(text) ? [entryOf('digest', slot, { title: `Digest of ${slot}`, text, slot, path })] : [],
  )
}

/** Those of this home come last, in the order that they ran. */
export async function recordSources(world: World, mind: Mind): Promise<Source<Entry[]>[]> {
  const { claims } = await registryOf(world).state()
  const foreign = (await mind.slots()).filter((slot) => claims.get(slot)?.mind !== mind.root)
  return [
    ...foreign.map((slot) => foreignSource(world, mind, slot)),
    ...(await shiftSources(world, mind.root, shiftEntries)),
  ]
}

/** One that does not parse cannot run, and is found by its raw text. */
export async function manifestSources(world: World, mind: Mind): Promise<Source<Entry[]>[]> {
  const names = await world.automationFiles(mind.root).names()
  return names.map((name) => {
    const [automation, path] = [taskIdOf(name), `automations/${name}`]
    return fileSource(world, mind, path, (text) => {
      const parsed = parseManifest(automation, text)
      if ('problems' in parsed)
        return [entryOf('manifest', path, { title: automation, text, level: 1, path, automation })]
      const { title, enabled, prompt, outputInstructions, pattern } = parsed.manifest
      const fields = { title, path, automation, level: enabled ? 2 : 1 } as const
      const learned = [pattern.playbook, ...pattern.lessons].join('\n').trim()
      return [
        entryOf('manifest', path, { ...fields, text: `${prompt}\n${outputInstructions}` }),
        ...(learned === '' ? [] : [entryOf('pattern', path, { ...fields, text: learned })]),
      ]
    })
  })
}

/** The newest outputs of the Mind's automations, oldest first: those of this home's runs, and those that others shared. */
export async function outputSources(world: World, mind: Mind): Promise<Source<Entry[]>[]> {
  const records = recordsOf(await automationsOf(world).state(), mind.root)
  const ran = records.flatMap(({ runs }) =>
    runs.flatMap(({ slug, document }) => (document ? [[document, slug] as const] : [])),
  )
  const shelved = (await survey(world, mind)).flatMap(({ slug, manifest }) => {
    const paths = manifest ? world.files.markdownUnder(mind.root, `${manifest.outputDir}/${slug}`) : []
    return paths.filter((path) => /^\d/.test(basename(path))).map((path) => [path, slug] as const)
  })
  return [...new Map([...shelved, ...ran])]
    .sort(([a], [b]) => (basename(a) < basename(b) ? -1 : 1))
    .filter(([path]) => world.files.stamp(join(mind.root, path)) !== undefined)
    .slice(-limits.outputsIndexed)
    .map(([path, automation]) =>
      fileSource(world, mind, path, (text) => [
        entryOf('output', path, {
          title: `${automation}, ${taskIdOf(path)}`,
          text: clip(text, limits.taskBytes),
          path,
          automation,
        }),
      ]),
    )
}
