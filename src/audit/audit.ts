import { isKnown, type StoredEvent } from '../events/vocabulary.js'
import { checkAgents } from './agents.js'
import { checkAuthority, checkRevocations } from './authority.js'
import { checkCaps } from './caps.js'
import { checkComments } from './comments.js'
import { checkEvidence } from './evidence.js'
import { learn, noFacts } from './facts.js'
import { checkLeases, checkOutboxes, checkResumes } from './leases.js'
import { checkHeart, checkMergeGuards } from './merge-guards.js'
import { checkMerges } from './merges.js'
import { checkIntents, checkMind } from './mind.js'
import { checkPackets } from './packets.js'
import { checkRedispatch } from './redispatch.js'
import { checkScope } from './scope.js'
import { checkStacks } from './stacks.js'
import { checkTrain } from './train.js'
import { checkUnwanted } from './unwanted.js'

export interface Finding {
  /** One of `auditRules`, unless the caller joined in findings of its own. */
  rule: string
  seq: number
  message: string
}

interface Audit {
  see(event: StoredEvent): void
  /** The findings so far, in the ledger's order. */
  findings(): Finding[]
}

const families = [
  checkAuthority,
  checkRevocations,
  checkScope,
  checkUnwanted,
  checkAgents,
  checkCaps,
  checkLeases,
  checkRedispatch,
  checkOutboxes,
  checkResumes,
  checkMergeGuards,
  checkEvidence,
  checkComments,
  checkHeart,
  checkMerges,
  checkStacks,
  checkTrain,
  checkIntents,
  checkPackets,
]

/** Judges a ledger in one pass. It shares no code with the rules that wrote the ledger, so their bugs show here. */
export function startAudit(): Audit {
  const found: Finding[] = []
  const facts = noFacts()
  const checks = families.map((start) => start())
  const mind = checkMind()
  return {
    see(event) {
      const report = (rule: string, message: string): void => {
        found.push({ rule, seq: event.seq, message })
      }
      mind(event, report)
      if (!isKnown(event)) return
      for (const check of checks) check(event, facts, report)
      learn(facts, event)
    },
    findings: () => [...found],
  }
}
