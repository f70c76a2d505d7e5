export interface Architecture {
  debian: string
  /** What `any-CPU` matches. */
  cpu: string
  bits: '32' | '64'
  endian: 'little' | 'big'
}

export const AMD64: Architecture = { debian: 'amd64', cpu: 'amd64', bits: '64', endian: 'little' }

const ARCHITECTURES: Architecture[] = [
  AMD64,
  { debian: 'arm64', cpu: 'arm64', bits: '64', endian: 'little' },
  { debian: 'armel', cpu: 'arm', bits: '32', endian: 'little' },
  { debian: 'armhf', cpu: 'arm', bits: '32', endian: 'little' },
  { debian: 'i386', cpu: 'i386', bits: '32', endian: 'little' },
  { debian: 'loong64', cpu: 'loong64', bits: '64', endian: 'little' },
  { debian: 'ppc64el', cpu: 'ppc64el', bits: '64', endian: 'little' },
  { debian: 'riscv64', cpu: 'riscv64', bits: '64', endian: 'little' },
  { debian: 's390x', cpu: 's390x', bits: '64', endian: 'big' },
]

export function architectureNamed(name: string | undefined): Architecture | undefined {
  return ARCHITECTURES.find(({ debian }) => debian === name)
}

export type Tags = Map<string, string>

/** Whether a symbol's `arch`, `arch-bits` and `arch-endian` tags let it exist on an architecture. */
export function existsOn(tags: Tags, architecture: Architecture): boolean {
  const { bits, endian } = architecture
  return (
    (tags.get('arch-bits') ?? bits) === bits &&
    (tags.get('arch-endian') ?? endian) === endian &&
    isInList(tags.get('arch') ?? 'any', architecture)
  )
}

/** A list is all names or all exclusions, as in Build-Depends (Debian Policy, 7.1). */
function isInList(list: string, { debian, cpu }: Architecture): boolean {
  const names = ['any', 'linux-any', 'gnu-linux-any', debian, `linux-${debian}`, `any-${cpu}`]
  const entries = list.split(/[\s,]+/).filter(Boolean)
  const isNamed = entries.some((entry) => names.includes(entry.replace(/^!/, '')))
  return entries.some((entry) => entry.startsWith('!')) ? !isNamed : isNamed
}
