import { basename, join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { readManifests } from '../../automations/commands/manifests.js'
import { automationsOf } from '../../automations/commands/runs.js'
import { parseManifest } from '../../automations/documents/manifest.js'
import { recordsOf } from '../../automations/projections/state.js'
import { type Source, shiftSources } from '../../commands/derive.js'
import { recordPath } from '../../commands/plan/read-brief.js'
import type { Ports } from '../../commands/ports.js'
import { registryOf } from '../../commands/registry.js'
import { parseTask } from '../../documents/task.js'
import { taskIdOf } from '../../events/task.js'
import { limits } from '../../limits.js'
import { besideLedger } from '../../projections/mind/view.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import { clip } from '../../text/printable.js'
import { type Entry, entryOf, shiftEntries, taskEntry } from '../projections/recall-entries.js'

function fileSource(ports: Ports, mind: Mind, path: string, read: (text: string) => Entry[]): Source<Entry[]> {
  const stamp = ports.files.stamp(join(mind.root, path))
  return { name: path, stamp, read: async () => read((await mind.read(path)) ?? '') }
}

export function taskSources(ports: Ports, mind: Mind): Source<Entry[]>[] {
  return ['draft', 'active', 'complete']
    .flatMap((folder) => ports.files.markdownUnder(mind.root, folder))
    .filter((path) => !/\/readme\.md$/i.test(path))
    .map((path) => fileSource(ports, mind, path, (text) => [taskEntry(parseTask(path, text))]))
}

/** A shift of another home is known by the Mind's copy of its ledger, or else by its record. */
function foreignSource(ports: Ports, mind: Mind, slot: string): Source<Entry[]> {
  const [copy, path] = [join(mind.root, besideLedger(slot, 'jsonl')), recordPath(slot)]
  const stamp = ports.files.stamp(copy)
  const read = async (): Promise<Entry[]> => shiftEntries(await ports.journal(copy, shiftProjection).state())
  if (stamp !== undefined) return { name: copy, stamp, read }
  return fileSource(ports, mind, path, (text) =>
    /^## +digest\b/im.test(text) ? [entryOf('digest', slot, { title: `Digest of ${slot}`, text, slot, path })] : [],
  )
}

/** Those of this home come last, in the order that they ran. */
export async function recordSources(ports: Ports, mind: Mind): Promise<Source<Entry[]>[]> {
  const { claims } = await registryOf(ports).state()
  const foreign = (await mind.slots()).filter((slot) => claims.get(slot)?.mind !== mind.root)
  return [
    ...foreign.map((slot) => foreignSource(ports, mind, slot)),
    ...(await shiftSources(ports, mind.root, shiftEntries)),
  ]
}

/** One that does not parse cannot run, and is found by its raw text. */
export async function manifestSources(ports: Ports, mind: Mind): Promise<Source<Entry[]>[]> {
  const names = await ports.automationFiles(mind.root).names()
  return names.map((name) => {
    const [automation, path] = [taskIdOf(name), `automations/${name}`]
    return fileSource(ports, mind, path, (text) => {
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
export async function outputSources(ports: Ports, mind: Mind): Promise<Source<Entry[]>[]> {
  const records = recordsOf(await automationsOf(ports).state(), mind.root)
  const ran = records.flatMap(({ runs }) =>
    runs.flatMap(({ slug, document }) => (document ? [[document, slug] as const] : [])),
  )
  const shelved = (await readManifests(ports, mind)).flatMap(({ slug, manifest }) => {
    const paths = manifest ? ports.files.markdownUnder(mind.root, `${manifest.outputDir}/${slug}`) : []
    return paths.filter((path) => /^\d/.test(basename(path))).map((path) => [path, slug] as const)
  })
  return [...new Map([...shelved, ...ran])]
    .sort(([a], [b]) => (basename(a) < basename(b) ? -1 : 1))
    .filter(([path]) => ports.files.stamp(join(mind.root, path)) !== undefined)
    .slice(-limits.outputsIndexed)
    .map(([path, automation]) =>
      fileSource(ports, mind, path, (text) => [
        entryOf('output', path, {
          title: `${automation}, ${taskIdOf(path)}`,
          text: clip(text, limits.taskBytes),
          path,
          automation,
        }),
      ]),
    )
}
