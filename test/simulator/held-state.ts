// A journal's state is one object that appends change in place. Here each reader gets a view of it instead, which
// notices when it is asked for something that has changed since it was handed out.

const isObject = (value) => typeof value === 'object' && value !== null
const isCollection = (value) => value instanceof Map || value instanceof Set

/** A shallow copy of every object in a state, by the object. */
function remember(value, copies = new Map()) {
  if (!isObject(value) || copies.has(value)) return copies
  const copy = isCollection(value) ? new Map(value.entries()) : Array.isArray(value) ? [...value] : { ...value }
  copies.set(value, copy)
  for (const part of copy instanceof Map ? copy.values() : Object.values(copy)) remember(part, copies)
  return copies
}

function openView(state, onChanged) {
  const proxies = new Map()
  let copies = null

  function check(target, what, isSame) {
    const before = copies?.get(target)
    if (before && !isSame(before)) onChanged(String(what))
  }

  function member(target, name) {
    const entry = (key) => (target instanceof Map ? target.get(key) : target.has(key) ? key : undefined)
    const checkAll = () =>
      check(target, name, (old) => old.size === target.size && [...old].every(([key, it]) => entry(key) === it))
    if (name === 'constructor' || typeof target[name] !== 'function') {
      if (name === 'size') checkAll()
      return target[name]
    }
    if (name === 'get' || name === 'has')
      return (key) => {
        check(target, `${name}(${key})`, (old) => old.get(key) === entry(key))
        return viewOf(target[name](key))
      }
    const givesPairs = target[name] === target.entries
    return function* () {
      checkAll()
      for (const item of target[name]()) {
        yield givesPairs ? item.map(viewOf) : viewOf(item)
        checkAll()
      }
    }
  }

  function get(target, name) {
    if (isCollection(target)) return member(target, name)
    check(target, name, (old) => Object.is(old[name], target[name]))
    return viewOf(target[name])
  }

  function viewOf(value) {
    if (!isObject(value)) return value
    if (!proxies.has(value)) proxies.set(value, new Proxy(value, { get }))
    return proxies.get(value)
  }

  return {
    of: state,
    state: viewOf(state),
    expire() {
      copies = remember(state)
    },
  }
}

/** `open` gives a journal of a projection. `onChanged` is told the name of what was read too late. */
export function watchHeldState(open, projection, onChanged) {
  let view = null
  function viewOf(state) {
    if (view?.of !== state) view = openView(state, onChanged)
    return view.state
  }
  const journal = open({
    ...projection,
    evolve(state, event) {
      view?.expire()
      view = null
      projection.evolve(state, event)
    },
  })
  return {
    ...journal,
    state: () => journal.state().then(viewOf),
    lastKnown: () => viewOf(journal.lastKnown()),
    transact: (actor, decide) => journal.transact(actor, (state, now) => decide(viewOf(state), now)),
  }
}
