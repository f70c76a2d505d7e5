// WSL has no KFD. ROCr opens /dev/dxg and leaves the rest to librocdxg: see `ThunkLoader` in its thunk_loader.cpp.
import type { Problem } from '@/lib/output/doctor'
import type { Consumer } from '@/lib/release/binaries'
import { pathsTried } from '@/lib/release/loading/loader'
import { compareRocmVersions, rocmVersionOf } from '@/lib/release/rocm-version'
import { CAUSES } from '@/lib/rocm/gpus/no-gpu'
import type { Install } from '../install'
import type { Environment } from '../places'

const BRIDGE = 'librocdxg.so'
const DETECTION = 'HSA_ENABLE_DXG_DETECTION'
/** https://github.com/ROCm/librocdxg/issues/34 */
const DETECTS_FROM = '7.13'

function problem(severity: Problem['severity'], message: string, remedy: string): Problem {
  return { check: 'wsl', severity, message, details: [], remedy }
}

/** What keeps this ROCr from the GPU on WSL. `env` is null where the question is about another machine. */
export function wslProblems({ stack, machine, sourceOf }: Install, rocr: Consumer, env: Environment | null): Problem[] {
  const names = (start: string): boolean =>
    [...rocr.file.needed, ...(rocr.file.opens ?? [])].some((name) => name.startsWith(start))
  // AMD's earlier build of ROCr for WSL calls Windows' libdxcore itself.
  if (names('libdxcore') && !names(BRIDGE)) return []
  if (!names(BRIDGE))
    return [
      problem(
        'fault',
        `This is WSL, where the GPU is /dev/dxg, and /${rocr.file.path} knows only /dev/kfd.`,
        `Replace ${sourceOf(rocr.file.path)} with a ROCr that opens librocdxg, as that of ROCm 7.2 does, and install librocdxg.`,
      ),
    ]
  const isWhole = machine.roots.every(({ isSystem }) => isSystem)
  const lacksBridge = isWhole && !pathsTried(stack, BRIDGE, [rocr]).some((path) => machine.disk.file(path))
  const message = `This is WSL, where ROCr needs ${BRIDGE}, and the loader does not find it.`
  return [
    ...(lacksBridge ? [problem('fault', message, 'Install librocdxg, and run sudo ldconfig.')] : []),
    ...(env ? detectionProblems(env[DETECTION], rocmVersionOf(rocr.build)) : []),
  ]
}

function detectionProblems(setting: string | undefined, version: string | null): Problem[] {
  const { cause, remedy } = CAUSES.dxgDetection
  if (setting === '1') return []
  if (setting === '0') return [problem('fault', `This is WSL, and ${DETECTION}=0 keeps ROCr from the GPU.`, remedy)]
  if (!version) return [problem('warning', `${cause} The version of this ROCr is not known.`, remedy)]
  return compareRocmVersions(version, DETECTS_FROM) < 0
    ? [problem('fault', `This is WSL, where ROCm before ${DETECTS_FROM} sees no GPU without ${DETECTION}=1.`, remedy)]
    : []
}
