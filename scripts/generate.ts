import { writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { outputs } from './generated/outputs.js'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

for (const [path, render] of Object.entries(outputs)) await writeFile(path, await render())
