import type { ElfHeader } from './elf'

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
