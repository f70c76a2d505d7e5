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

/** A package manager's name for an architecture, as a binary's is named. */
export function packageArchitecture(name: string): string {
  return OTHER_NAMES.get(name) ?? name
}

const NAMES = [...OTHER_NAMES.keys(), ...OTHER_NAMES.values(), 'riscv64', 's390x', 'ppc64', 'mips64el', 'mipsel']
/** Before the ending of a package's file, or in the folder of conda's platform. */
const IN_FILE_NAME = new RegExp(
  String.raw`[-_.](${NAMES.filter((name) => /^\D/.test(name)).join('|')})\.(?:[du]?deb|changes|rpm|whl|eopkg|pkg\.tar[.\w]*)$|(?:^|/)linux-(${NAMES.join('|')})/[^/]+$`,
)

/** The architecture that a package's file is named for, if any. */
export function architectureOfFile(file: string): string | null {
  const name = IN_FILE_NAME.exec(file)?.slice(1).find(Boolean)
  return name ? packageArchitecture(name) : null
}
