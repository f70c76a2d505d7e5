// packaging.python.org/en/latest/specifications/dependency-specifiers, which began as PEP 508.
import { commonRelations } from '../common-relations'
import type { Term } from '../relation'
import { markerOf, normalisedName } from './markers'
import { specifierOf } from './specifiers'

const REQUIREMENT = /^([\w.-]+)\s*(?:\[([^\]]*)\])?\s*(?:(@\s*\S+)\s*|([^;]*))(?:;(.*))?$/s

function parse(requirement: string): Term | null {
  const [, name, extras = '', url, stated = '', marker] = REQUIREMENT.exec(requirement) ?? []
  const listed = (text: string): string[] => text.split(',').flatMap((each) => each.trim() || [])
  const specifiers = listed(stated.trim().replace(/^\((.*)\)$/, '$1'))
  const tests = specifiers.flatMap((each) => specifierOf(each) ?? [])
  const appliesTo = marker === undefined ? () => true : markerOf(marker)
  if (!name || !appliesTo || tests.length < specifiers.length) return null
  const exact = /^===?\s*([^\s*,]+)$/.exec(specifiers.join())?.[1]
  return {
    operator: 'term',
    name: normalisedName(name),
    bound: exact ? { comparison: '=', version: exact } : null,
    accepts: ({ by }) => tests.every((test) => test(by.version)),
    extras: listed(extras).map(normalisedName),
    // pip fetches a URL, and asks no index for it.
    appliesTo: url ? () => false : appliesTo,
  }
}

export const relations = commonRelations({ parse })
