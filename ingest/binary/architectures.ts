import type { ElfHeader } from './elf'

const OTHER_NAMES = new Map([
  ['amd64', 'x86_64'],
  ['64', 'x86_64'],
  ['x86', 'i386'],
  ['32', 'i386'],
  ['i586', 'i386'],
  ['i686', 'i386'],
  ['arm64', 'aarch64'],
  ['armel', 'arm'],
  ['armhf', 'arm'],
  ['armv7hl', 'arm'],
  ['armv7l', 'arm'],
  ['ppc64el', 'ppc64le'],
  ['powerpc', 'ppc'],
  ['loong64', 'loongarch64'],
  ['noarch', 'all'],
  ['any', 'all'],
])

/** A package manager's name for an architecture, as `elfArchitecture` would name it. */
export function packageArchitecture(name: string): string {
  return OTHER_NAMES.get(name) ?? name
}

export function elfArchitecture({ machine, wide, littleEndian }: ElfHeader): string {
  const names: Record<number, string> = {
    3: 'i386',
    8: `mips${wide ? '64' : ''}${littleEndian ? 'el' : ''}`,
    20: 'ppc',
    21: littleEndian ? 'ppc64le' : 'ppc64',
    22: wide ? 's390x' : 's390',
    40: 'arm',
    43: 'sparc64',
    62: wide ? 'x86_64' : 'x32',
    183: 'aarch64',
    243: wide ? 'riscv64' : 'riscv32',
    258: 'loongarch64',
  }
  return names[machine] ?? `machine-${machine}`
}
