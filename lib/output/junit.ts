import { failsGate } from '../verdict/gate'
import type { JudgedFinding } from '../verdict/verdict'
import { xml } from './escape'
import { outlineOf } from './outline'
import { evidenceOf, statusInWords, withAdvice, type Printout } from './printout'

interface TestCase {
  group: string
  name: string
  result: 'failure' | 'error' | 'skipped' | 'system-out'
  message: string
  lines?: string[]
}

function element({ group, name, result, message, lines = [] }: TestCase): string {
  const text = [message, ...lines].map(xml).join('\n')
  const bodies = {
    failure: `<failure type="${xml(group)}" message="${xml(message)}">${text}</failure>`,
    error: `<error message="${xml(message)}"/>`,
    skipped: `<skipped message="${xml(message)}"/>`,
    'system-out': `<system-out>${text}</system-out>`,
  }
  return `    <testcase classname="${xml(group)}" name="${xml(name)}">${bodies[result]}</testcase>`
}

/**
 * A blocker that fails the gate is a failure, and an unknown outcome is an error. Any other blocker, a waived finding
 * and what was not checked are skipped.
 */
export async function junitPrintout(printout: Printout): Promise<string> {
  const { gate, headline, remarks, ...changes } = outlineOf(printout)
  const evidence = await evidenceOf(printout.findings)
  const caseOf = (finding: JudgedFinding): TestCase => {
    const { check: group, id: name, message, waiver, severity } = finding
    const fails = failsGate(finding, gate.failOn)
    if (waiver || (severity === 'blocker' && !fails))
      return { group, name, result: 'skipped', message: waiver ? statusInWords(finding) : `carried over: ${message}` }
    return {
      group,
      name,
      result: fails ? 'failure' : 'system-out',
      message,
      lines: withAdvice(finding, evidence.get(finding)),
    }
  }
  const cases: TestCase[] = [
    {
      group: 'rocm-health',
      name: 'verdict',
      result: gate.outcome === 'unknown' ? 'error' : 'system-out',
      message: [...remarks, ...(printout.link ? [`Details: ${printout.link}`] : [])].join(' '),
    },
    ...changes.new.map(caseOf),
    ...changes.fixed.map(({ check, id, message }): TestCase => ({
      group: check,
      name: id,
      result: 'system-out',
      message: `fixed: ${message}`,
    })),
    ...[...changes.carried, ...changes.waived].map(caseOf),
    ...printout.notChecked.map(({ message, items }): TestCase => ({
      group: 'not-checked',
      name: message,
      result: 'skipped',
      message: items.join(', '),
    })),
  ]
  const count = (result: TestCase['result']): number => cases.filter((each) => each.result === result).length
  const totals = `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="${xml(headline)}" ${totals}>`,
    ...cases.map(element),
    '  </testsuite>',
    '</testsuites>',
  ].join('\n')
}
