import { slug } from '../src/slug.js'

const result = slug('Big Blue Mug')
console.log(`slug('Big Blue Mug') is ${result}`)
process.exitCode = result === 'big-blue-mug' ? 0 : 1
