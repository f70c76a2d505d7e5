import { whyAbsent } from '../../release/absence'
import { linksNamed } from '../../release/installing/file-system'
import { isRocmName } from '../../release/installing/places'
import { lacksDependency } from '../../release/installing/relations'
import { consumersIn } from '../../release/stack'
import { sonameStem } from '../../rocm/components'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'

const DEVELOPMENT = /-dev(el)?[\d.]*$/

export const opensDevelopmentLink: StateCheck<{ unversioned: Named }> = {
  id: 'opens-development-link',
  title: 'Library opened by its development name',
  severity: 'warning',
  explanation:
    'The binary calls `dlopen` and holds the unversioned name of a ROCm library, and no versioned one. Only a development package ships that name, and the package does not depend on it, so this works on developer machines alone.',
  kinds: {
    unversioned: {
      message: ({ name, items }) => `${name} opens ${listed(items)}, which only a development package ships.`,
      remedy: ({ name = 'the binary', items = ['the library'] }) =>
        `Patch ${name} to open ${listed(items)} by the versioned soname.`,
    },
  },
  reference: 'https://man7.org/linux/man-pages/man3/dlopen.3.html',
  onApplications: 'warning',
  inspect: (stack, build) =>
    consumersIn(stack, build).flatMap((consumer) => {
      const { opens, needed } = consumer.file
      const hasOtherWay = (name: string): boolean =>
        sonameStem(name) === consumer.stem || [...opens, ...needed].some((other) => other.startsWith(`${name}.`))
      const found = opens
        .filter((name) => name.endsWith('.so') && isRocmName(name, stack.componentNames) && !hasOtherWay(name))
        .flatMap((name) => {
          const shipping = linksNamed(stack, name).filter(({ path }) => path !== name)
          // A dependency that a whole release lacks cannot be installed, and so brings no development package.
          const isOnlyThere = shipping.every(
            (link) =>
              DEVELOPMENT.test(link.build.name) &&
              (lacksDependency(stack, build, link.build) ?? whyAbsent(stack) === 'absent'),
          )
          return shipping[0] && isOnlyThere ? { name, link: shipping[0] } : []
        })
      if (found.length === 0) return []
      return {
        subject: subjectOf(consumer),
        kind: 'unversioned',
        fields: { name: consumer.name },
        items: found.map(({ name }) => name),
        details: found.map(
          ({ link }) => `${link.path} is in ${link.build.name}, on which ${consumer.build.name} does not depend`,
        ),
      }
    }),
}
