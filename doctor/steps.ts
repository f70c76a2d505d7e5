import type { Consumer } from '@/lib/release/binaries'
import type { Edge } from '@/lib/release/loading/edges'
import { loadOf } from '@/lib/release/loading/graph'
import type { Stack } from '@/lib/release/stack'
import { sonameStem } from '@/lib/rocm/components'
import { isRocmLibrary } from './names'

/** An edge of the load graph, with who asked for whom from the binary that is being loaded. */
export interface Request extends Pick<Edge, 'name' | 'kind'> {
  chain: Consumer[]
}

/** The loader's own steps, and then what is opened. An application may open any library of ROCm's that it names. */
export function requestsOf(stack: Stack, root: Consumer): Request[] {
  const { steps, chains } = loadOf(stack, root)
  const linked = steps.filter(({ kind }) => kind === 'linked')
  const stems = new Set(linked.map(({ name }) => sonameStem(name)))
  const isWorthReading = ({ asker, name, kind }: Edge): boolean =>
    kind === 'opened' ||
    (kind === 'optional' &&
      isRocmLibrary(name) &&
      (isRocmLibrary(asker.name)
        ? steps.some(
            (other) => other.asker === asker && other.kind === 'opened' && sonameStem(other.name) === sonameStem(name),
          )
        : !stems.has(sonameStem(name))))
  return [...linked, ...steps.filter(isWorthReading)].map(({ asker, name, kind }) => ({
    chain: chains.get(asker) ?? [],
    name,
    kind,
  }))
}
