import { oncePer } from '../collections'
import type { Consumer } from './binaries'
import { damageIn, knowsOwnCode, loadedCode, ownCode } from './gpu-code'
import { compareRocmVersions, rocmVersionOf } from './rocm-version'

/** What is known of libraries that compile all their kernels at run time, beyond what a report can show. */
const KNOWN = [
  {
    // https://github.com/ROCm/rocm-libraries/pull/9929. 6.1 is the oldest whose binary was seen to hold no kernel.
    stem: 'librocfft',
    from: '6.1',
    // library/src/powX.cpp
    codeServes: 'its default callbacks, which a caller needs if it sets only one of the load and store callbacks',
  },
]

/** A host stub registers each kernel that was compiled in, so these also show kernels that could not be read. */
const KERNEL_IMPORTS = ['__hipRegisterFunction', 'hipLaunchKernel']

const knownOf = ({ stem }: Consumer): (typeof KNOWN)[number] | undefined => KNOWN.find((each) => each.stem === stem)

/** It holds no kernels and compiles them at run time, so it works on a GPU that it was not built for. */
export const needsNoShippedCode = oncePer((binary: Consumer): boolean => {
  if (ownCode(binary).some(({ kernels }) => kernels.count > 0) || loadedCode(binary).length > 0) return false
  const imports = (names: string[]): boolean => binary.file.imports.names().some((name) => names.includes(name))
  if (binary.build.evidence === 'measured')
    return (
      knowsOwnCode(binary) &&
      !Object.values(damageIn(binary)).includes(true) &&
      imports(['hiprtcCompileProgram']) &&
      !imports(KERNEL_IMPORTS)
    )
  const from = knownOf(binary)?.from
  const version = from && rocmVersionOf(binary.build)
  return Boolean(from && version && compareRocmVersions(version, from) >= 0) && !imports(KERNEL_IMPORTS)
})

/** What such a binary does without, on a GPU that it has no code for. */
export function costOfNoCode(binary: Consumer): string {
  return knownOf(binary)?.codeServes ?? 'the device functions and variables that it embeds'
}
