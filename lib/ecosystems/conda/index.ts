import { commonRelations } from '../common-relations'
import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { compareCondaVersions } from './version-order'

export const conda: Ecosystem = {
  name: 'conda',
  formats: {
    conda: { root: 'environment', installsDependencies: true, sharedPath: 'overwritten', splitsHeaders: false },
  },
  versions: commonVersions(compareCondaVersions),
  relations: commonRelations({ glibc: ['__glibc'], 'libstdc++': ['libstdcxx', 'libstdcxx-ng'] }),
}
