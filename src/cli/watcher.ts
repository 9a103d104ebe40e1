import { watcher } from './catalog/watcher.js'
import { runCommandLine } from './command-line.js'

export const runWatcher = (args: string[]): Promise<number> => runCommandLine(watcher, args)
