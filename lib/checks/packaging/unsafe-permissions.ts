import { sortedDistinct } from '../../collections'
import { placementOf } from '../../ecosystems'
import type { Access } from '../../facts'
import { accessIn, modeText, strangerIn } from '../../release/installing/access'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

type Kinds = Record<'world-writable' | 'set-id' | 'build-user', Named & { how: string[] }>

const STICKY = 0o1000

export const unsafePermissions: StateCheck<Kinds> = {
  id: 'unsafe-permissions',
  title: 'Unsafe owner or mode',
  severity: 'warning',
  explanation:
    "A path is writable by everyone, runs with its owner's rights, or belongs to the user who built the package. dpkg and pacman give such a path to whoever has that uid on the machine, and rpm complains of the unknown user. pip and conda set owners themselves.",
  kinds: {
    'world-writable': {
      message: ({ name, items }) =>
        `Any user can change ${counted(items.length, 'path')} of ${name}: ${listed(items, 3)}.`,
      remedy: () => 'Take the write bit from others, as `chmod o-w` does.',
    },
    'set-id': {
      when: 'For a setuid or setgid file',
      message: ({ name, items, how }) =>
        `${name} installs ${listed(items, 3)} setuid or setgid, with mode ${listed(how)}.`,
      remedy: () => 'Install it with mode 755. Access to a GPU comes from the render group.',
    },
    'build-user': {
      when: "For the builder's account",
      message: ({ name, items, how }) =>
        `${name} gives ${counted(items.length, 'path')} to the builder's ${listed(how)}: ${listed(items, 3)}.`,
      remedy: () => 'Package the files as owned by root, with fakeroot, `dpkg-deb --root-owner-group` or `%defattr`.',
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-files.html#permissions-and-owners',
  inspect(_, build) {
    // An environment's installer runs as its user, and applies the umask.
    if (placementOf(build).root === 'environment') return []
    const tests: [keyof Kinds, (access: Access) => string | null][] = [
      [
        'world-writable',
        (access) => (access.mode & 0o002 && !(access.isFolder && access.mode & STICKY) ? modeText(access) : null),
      ],
      [
        'set-id',
        (access) => (access.mode & 0o6000 && access.mode & 0o111 && !access.isFolder ? modeText(access) : null),
      ],
      ['build-user', (access) => strangerIn(build, access)],
    ]
    return tests.flatMap(([kind, test]) => {
      const found = accessIn(build).filter(({ access }) => test(access))
      const fields = { name: build.name, how: sortedDistinct(found.flatMap(({ access }) => test(access) ?? [])) }
      return found.length > 0
        ? { subject: packageSubject(build), kind, fields, items: found.map(({ path }) => path).sort() }
        : []
    })
  },
}
