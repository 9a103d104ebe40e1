import { describe, expect, test } from 'vitest'
import { limits } from '../../../src/limits.js'
import { findingsOf } from '../../../src/projections/digest/findings.js'
import { mindOf, registryProjection } from '../../../src/projections/home.js'
import { fold } from '../../../src/projections/projection.js'
import { decideLosses } from '../../../src/rules/hosts/loss.js'
import { arePeersWoundUp, awaitsPeer, isKeptByPeer } from '../../../src/rules/hosts/peers.js'
import { decideBeat } from '../../../src/rules/hosts/presence.js'
import { adoptRevocations, decideSharedAmendments, pooledRevocations } from '../../../src/rules/hosts/terms.js'
import { admit } from '../../../src/rules/lease/admit.js'
import { isLeftBehind } from '../../../src/rules/merge/land.js'
import { holdsLock } from '../../../src/rules/shift/tick-lock.js'
import * as story from '../../support/story.js'
import { hasPendingWork, hasSteps } from '../../support/story.js'

const { briefOf, entryOf, event, finished, given, holder, opened, start, working } = story
const timeout = 60_000
const late = start + timeout
const beat = (host = 'laptop', at = start) => ({ ...event('host.seen', { host, timeout }), at })
const shared = (tasks = ['a']) => [...opened({ tasks }), beat(), beat('box')]
const types = (events) => events.map(({ type }) => type)

/** The story goes on until the box has nothing more to take over from the laptop. */
function takenOver(...parts) {
  const added = []
  for (let next = [event('')]; next.length > 0; added.push(...next)) {
    next = decideLosses(given(...parts, added), 'box', late)
  }
  return { added, shift: given(...parts, added), all: [...parts.flat(), ...added] }
}

describe('a silent host', () => {
  test('beats ten times in its timeout, and is given up only by another, and only after all of it', () => {
    const shift = given(shared(), working('a'))
    expect([5999, 6000].map((ms) => decideBeat(shift, 'laptop', timeout, start + ms).length)).toEqual([0, 1])
    expect(decideLosses(shift, 'box', late - 1)).toEqual([])
    expect(decideLosses(given(shared(), beat('box', late)), 'laptop', late)).toEqual([])
  })

  test('loses its lease and its tick, and the digest says where its work is', () => {
    const { shift, added } = takenOver(shared(), working('a'))
    expect(types(added)).toEqual(['host.lost', 'lease.reaped'])
    expect(shift.tasks.get('a')).toMatchObject({ phase: 'due', deaths: 1 })
    expect(holdsLock(shift, 'laptop', 't', late)).toBe(false)
    expect(findingsOf(shift)).toContainEqual({
      kind: 'host-lost',
      task: 'a',
      text: 'it left work on laptop, in /worktrees/a',
    })
  })

  test('costs a task no death if its worker never ran, and no second run if it said done', () => {
    const outcomeOf = (...parts) => takenOver(shared(), ...parts).shift.leases.get('a1').end.outcome
    expect(outcomeOf(story.recorded('a'), story.granted('a', 'a1'))).toBe('refused')
    expect(outcomeOf(working('a'), story.said('a', 'a1', { kind: 'done' }))).toBe('released')
  })

  const push = { cause: 'c', class: 'blocked', text: 'x', task: null, holder: holder() }
  test.each([
    ['unpublished work', finished('a')],
    ['a merge under way', [...story.mergeable('a'), ...story.reserved('a')]],
    ['a suspension', [event('brief.suspended', { host: 'laptop', reason: 'typo' })]],
    ['a task that only it could take', [event('push.reserved', push)]],
  ])('keeps nobody waiting with %s', (_, events) => {
    expect(hasPendingWork(given(shared(), events))).toBe(true)
    const { shift } = takenOver(shared(), events)
    expect([hasPendingWork(shift), arePeersWoundUp(shift, 'box', late)]).toEqual([false, true])
    expect([...shift.pushes.values()].filter(({ intent }) => intent)).toEqual([])
  })

  test('takes up its close-outs again when it returns', () => {
    const { shift, all } = takenOver(shared(), finished('a'))
    expect(shift.tasks.get('a').hold.reason).toBe('its host, laptop, fell silent; its work is there, in /worktrees/a')
    const back = given(all, beat('laptop', late))
    expect([hasPendingWork(back), arePeersWoundUp(back, 'box', late)]).toEqual([true, false])
  })
})

describe('a peer', () => {
  test('may settle the merge of another host, whose processes it cannot see, once a claim would have lapsed', () => {
    const shift = given(shared(), story.mergeable('a'), story.reserved('a'))
    const maySettle = (host, ms) => isLeftBehind(shift, shift.merging.get('app'), host, start + ms)
    const lapse = limits.tickClaimMs
    expect([maySettle('box', lapse - 1), maySettle('box', lapse), maySettle('laptop', lapse)]).toEqual([
      false,
      true,
      false,
    ])
  })

  test('keeps a due task whose worktrees it has, while it can take it', () => {
    const due = [...shared(), ...working('a'), ...story.reaped('a', 'a1', 'dead')]
    const isKept = (shift, host = 'box') => isKeptByPeer(shift, 'a', host, start)
    const pause = { host: 'laptop', agent: 'worker', lease: 'a1', kind: 'login', reason: 'logged out', until: null }
    expect([isKept(given(due)), isKept(given(due), 'laptop')]).toEqual([true, false])
    expect([isKept(given(due, event('agent.paused', pause))), isKept(takenOver(due).shift)]).toEqual([false, false])
  })

  test('is waited for until it has joined, and has seen the blocker of its task finish', () => {
    const plan = (host, code) =>
      event('plan.made', { host, entries: [entryOf('g', { eligible: false, code })], unlisted: 0 })
    const alone = [...shared(), ...finished('a'), ...story.published('a'), plan('laptop', 'lane-not-offered')]
    const blocked = [...alone, plan('box', 'blocked')]
    const ticked = [
      event('tick.started', { tick: 'u', holder: { ...holder(), host: 'box' } }),
      event('tick.ended', { tick: 'u', host: 'box', action: 'ticked', reason: '', spawned: [] }),
    ]
    const waits = [alone, blocked, [...blocked, ...ticked]].map((events) => awaitsPeer(given(events), 'laptop'))
    expect(waits).toEqual([true, true, false])
  })
})

describe('a host that is badly configured', () => {
  const noAgent = { code: 'no-agent', reason: 'no such agent' }
  const refused = (host, why = noAgent) => event('lease.refused', { task: 'a', host, ...why })
  const both = [
    ...shared(),
    event('tick.started', { tick: 't', holder: { ...holder(), host: 'box' } }),
    event('plan.made', { host: 'box', entries: [entryOf('a')], unlisted: 0 }),
  ]
  function admitted(shift, host, agent = story.agent) {
    const plan = [{ ...entryOf('a'), task: story.taskOf('a'), repos: ['app'] }]
    const fresh = { tick: 't', lease: 'new', earlier: new Map(), tried: new Set() }
    return admit(shift, { ...fresh, host, plan, agents: { work: agent, witness: agent } }, start)
  }

  test('neither puts another to sleep nor closes the shift, until every host has refused', () => {
    const shift = given(both, refused('laptop'))
    expect(['laptop', 'box'].map((host) => hasSteps(shift, host, start))).toEqual([false, true])
    expect([hasPendingWork(shift), hasPendingWork(given(both, refused('laptop'), refused('box')))]).toEqual([
      true,
      false,
    ])
  })

  test('waits for a host that has joined and has yet to plan', () => {
    expect(awaitsPeer(given(shared(), refused('laptop')), 'laptop')).toBe(true)
  })

  test('does not say its reason again each time that another host gives a different one', () => {
    const shift = given(both, refused('laptop'), refused('box', { code: 'max-workers', reason: 'all are busy' }))
    expect(admitted(shift, 'laptop', noAgent)).toEqual([])
  })

  test('rests alone after its spawns were refused', () => {
    const tries = [1, 2, 3].flatMap((n) => [...story.granted('a', `a${n}`), ...story.reaped('a', `a${n}`, 'refused')])
    const shift = given(both, story.recorded('a'), tries)
    expect(admitted(shift, 'laptop')).toMatchObject([{ data: { host: 'laptop', code: 'spawn-refused' } }])
    expect(types(admitted(shift, 'box'))).toEqual(['lease.granted'])
  })

  test('does not keep a task whose worktrees it has', () => {
    const shift = given(both, working('a'), story.reaped('a', 'a1', 'dead'), refused('laptop'))
    expect(isKeptByPeer(shift, 'a', 'box', start)).toBe(false)
  })
})

test('a host’s copy of the brief amends the shift only when that copy changes', () => {
  const [stale, edited] = [briefOf({ mergeCap: 5 }), briefOf({ mergeCap: 6 })]
  const joinedWith = { ...stale, dispatched: story.iso(late) }
  const read = (brief, ...events) =>
    decideSharedAmendments(given(shared(), ...events), { host: 'box', brief }, joinedWith)
  expect(read(stale)).toEqual([])
  expect(types(read(edited))).toEqual(['brief.amended', 'brief.read'])
  expect(read(edited, read(edited), event('brief.amended', { brief: briefOf() }))).toEqual([])
})

test('a revocation spreads to every home, and so does its reinstatement', () => {
  const revocation = { rule: 'merge', slot: 'before', seq: 9, reason: 'a revert' }
  const home = (...events) => mindOf(fold(registryProjection, story.eventsOf(...events)), '/mind')
  const revoked = event('rule.revoked', { mind: '/mind', ...revocation })
  const reinstated = event('rule.reinstated', { mind: '/mind', rule: 'merge' })
  const inForce = [...shared(), event('autonomy.changed', { revoked: [revocation] })]
  const lifted = given(inForce, event('autonomy.changed', { revoked: [] }))

  expect(pooledRevocations(given(shared()), home(revoked))).toEqual([revocation])
  expect(pooledRevocations(given(inForce), home())).toEqual([revocation])
  expect(adoptRevocations(given(inForce), '/mind', home())).toEqual([revoked])
  expect(pooledRevocations(given(inForce), home(revoked, reinstated))).toEqual([])
  expect(pooledRevocations(lifted, home(revoked))).toEqual([])
  expect(adoptRevocations(lifted, '/mind', home(revoked))).toEqual([reinstated])
})
