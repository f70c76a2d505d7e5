import { componentOf, type PackageNames } from '../release/attribution'
import { componentNames, type ComponentNames } from '../rocm/components'
import { policyFor } from '../policy'
import { distinct } from '../collections'
import { storedPolicy } from './releases'
import type { Db } from './store'

/** Components as each distro's policy names them. */
export interface Components {
  namesIn(distro: string): ComponentNames | undefined
  of(distro: string, names: PackageNames): string
  /** The stored packages that some distro counts among these components. */
  packagesOf(components: string[]): Promise<string[]>
}

export async function loadComponents(db: Db): Promise<Components> {
  const distros = await db.distro.findMany()
  const byDistro = new Map(distros.map((each) => [each.name, componentNames(policyFor(storedPolicy(each)).components)]))
  return {
    namesIn: (distro) => byDistro.get(distro),
    of: (distro, names) => componentOf(names, byDistro.get(distro)),
    async packagesOf(components) {
      const stored = await db.build.groupBy({ by: ['name', 'format', 'source'] })
      const held = distinct(byDistro.values()).flatMap((names) =>
        stored.filter((each) => components.includes(componentOf(each, names))),
      )
      return distinct(held.map(({ name }) => name))
    },
  }
}
