import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { relations } from './relations'
import { compareCondaVersions } from './version-order'

export const conda: Ecosystem = {
  name: 'conda',
  formats: {
    conda: { root: 'environment', installsDependencies: true, sharedPath: 'overwritten', splitsHeaders: false },
  },
  versions: commonVersions(compareCondaVersions),
  relations,
}
