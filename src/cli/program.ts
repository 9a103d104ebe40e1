import { catalog } from './catalog/index.js'
import { runCommandLine } from './command-line.js'

export const runProgram = (args: string[]): Promise<number> => runCommandLine(catalog, args)
