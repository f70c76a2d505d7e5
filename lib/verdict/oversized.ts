import type { Stack } from '../release/stack'
import { skipped, type Skipped } from '../checks/not-checked'
import type { Oversized } from '../facts/schema'
import { mebibytes } from '../words'

export function describeOversized({ name, size, limit }: Oversized): string {
  return `${name} was not pulled: it takes ${mebibytes(size)}, and "maxApplicationSize" is ${mebibytes(limit)}`
}

/** An application that the release got by other means is judged like any other. */
export function oversizedIn({ oversized = [], builds }: Stack): Skipped[] {
  return oversized
    .filter(({ name }) => !builds.some((build) => build.name === name))
    .flatMap(({ name, limit }) => skipped('oversized', [name], { limit }))
}
