import { withTax } from '../src/price.js'

const result = withTax(999, 20)
console.log(`withTax(999, 20) is ${result}`)
process.exitCode = result === 1199 ? 0 : 1
