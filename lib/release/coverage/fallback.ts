import { bestCode } from '../../rocm/runs-on'
import { fallbacksOf } from '../../rocm/runtimes'
import type { Consumer } from '../binaries'
import { allCode, hasTensileCode, sideFiles, targetsOf } from '../gpu-code'
import type { Stack } from '../stack'
import { fallbackFor, runtimeOf, type Known } from './runtime'

/** The near relatives of a GPU that a binary has code for, and whether its runtime and its own loader would take that. */
export function fallbackCodeFor(
  stack: Stack,
  binary: Consumer,
  processor: string,
): { relatives: string[]; fallback: Known<boolean> | null } {
  const loadsData = sideFiles(binary, 'tensile-data').length > 0 || hasTensileCode(binary)
  const relatives = fallbacksOf(processor, loadsData).filter(
    (relative) => bestCode(targetsOf(allCode(binary)), relative) === 'native',
  )
  return { relatives, fallback: relatives[0] ? fallbackFor(runtimeOf(stack, binary), loadsData ? binary : null) : null }
}
