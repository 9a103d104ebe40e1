import { median } from '../src/median.js'

const result = median([9, 100, 200])
console.log(`median([9, 100, 200]) is ${result}`)
process.exitCode = result === 100 ? 0 : 1
