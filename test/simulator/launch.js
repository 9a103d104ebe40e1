import { importBundled } from './bundle.js'

const { main } = await importBundled('main.ts')
await main()
