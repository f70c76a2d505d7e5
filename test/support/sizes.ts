import type { Build } from '@/lib/facts'
import { build, library } from './facts'

type Megabytes = Record<string, number | [installed: number, unpacked: number]>

/** rocRAND's package, with these megabytes for each target. It downloads at a quarter of its size. */
export function sizedRand(code: Megabytes, { host = 5, other = 0, name = 'librocrand1' } = {}): Build {
  const targets = Object.entries(code).map(([processor, given]) => {
    const [installed = 0, unpacked = installed] = [given].flat().map((megabytes) => megabytes * 1e6)
    return {
      processor,
      installedBytes: installed,
      unpackedBytes: unpacked,
      estimatedBytes: 0,
      downloadBytes: installed / 4,
    }
  })
  const bytes = targets.reduce((total, each) => total + each.installedBytes, host * 1e6)
  const file = library('librocrand.so.1', { targets: Object.keys(code), bytes })
  const installedBytes = bytes + other * 1e6
  const parts = [{ kind: 'binary' as const, path: file.path, kernelName: null, targets }]
  return build(name, [file], { sizes: { installedBytes, downloadBytes: installedBytes / 4, parts } })
}
