function cloneWith(clones: Map<object, unknown>, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  const known = clones.get(value)
  if (known) return known
  const clone = Array.isArray(value)
    ? [...value]
    : Object.getPrototypeOf(value) === Object.prototype
      ? { ...value }
      : null
  if (clone) {
    clones.set(value, clone)
    const fields = clone as Record<string, unknown>
    for (const key in fields) if (typeof fields[key] === 'object') fields[key] = cloneWith(clones, fields[key])
    return clone
  }
  if (!(value instanceof Map)) return structuredClone(value)
  const map = new Map()
  clones.set(value, map)
  for (const [key, item] of value) map.set(key, cloneWith(clones, item))
  return map
}

/** As `structuredClone`, which copies every string too, and so takes several times as long over a shift's state. */
export function clone<Value>(value: Value): Value {
  return cloneWith(new Map(), value) as Value
}
