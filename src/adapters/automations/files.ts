import { existsSync } from 'node:fs'
import { Failure } from '../../failure.js'
import { shellWord } from '../../projections/text.js'
import { entriesIn, notes } from '../mind/files.js'
import type { AutomationFiles } from '../ports/automations.js'
import { editFile } from './edit.js'
import { exposuresOf } from './exposure.js'

export function openAutomationFiles(root: string): AutomationFiles {
  return {
    async names() {
      const mend = `Put it back, or run \`shiftledger timer forget ${shellWord(root)}\`.`
      if (!existsSync(root)) throw new Failure('no-mind', `This Mind is not there. ${mend}`)
      return entriesIn(root, 'automations')
        .filter((entry) => !entry.isDirectory() && /\.md$/i.test(entry.name) && !notes.test(entry.name))
        .map(({ name }) => name)
        .sort()
    },
    edit: (path, change) => editFile(root, path, change),
    exposures: (paths) => exposuresOf(root, paths),
  }
}
