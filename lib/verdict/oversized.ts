import type { Stack } from '../release/stack'
import { notCheckedFor, type NotChecked } from '../checks/check'
import type { Oversized } from '../facts/schema'
import { mebibytes } from '../words'

export function describeOversized({ name, size, limit }: Oversized): string {
  return `${name} was not pulled: it takes ${mebibytes(size)}, and "maxApplicationSize" is ${mebibytes(limit)}`
}

/** An application that the release got by other means is judged like any other. */
export function oversizedIn({ oversized = [], builds }: Stack): NotChecked[] {
  return oversized
    .filter(({ name }) => !builds.some((build) => build.name === name))
    .flatMap(({ name, limit }) =>
      notCheckedFor(
        'oversized',
        `Applications that were not pulled, as they are larger than their source's limit of ${mebibytes(limit)}.`,
        [name],
      ),
    )
}
