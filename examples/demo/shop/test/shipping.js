import { shipping } from '../src/shipping.js'

const result = shipping(5000)
console.log(`shipping(5000) is ${result}`)
process.exitCode = result === 0 ? 0 : 1
