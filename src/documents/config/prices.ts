import type { Prices } from '../../events/session.js'
import { dollarsOf } from '../numbers.js'
import { converted, section } from './values.js'

const price = converted('dollars for a million tokens, such as 1.25', dollarsOf)

export const pricesSchema = section({
  input: price.describe('Dollars for a million tokens of input, cache writes included.'),
  output: price.describe('Dollars for a million tokens of output.'),
  cache_read: price.describe('Dollars for a million tokens read from the cache.'),
}).transform(({ cache_read, ...prices }): Prices => ({ ...prices, cacheRead: cache_read }))

/**
 * By kind, for the agents that give their own cost, but only as a session ends by itself. A `cost-budget` holds a
 * running or killed one to these, which are a large model's, unless `prices` has others.
 */
export const assumedPrices = new Map<string, Prices>([['claude', { input: 6.25, output: 25, cacheRead: 0.5 }]])
