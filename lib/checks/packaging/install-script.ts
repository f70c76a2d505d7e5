import { mishapsOf } from '../../release/installing/scripts'
import type { StateCheck } from '../check'
import { skipped } from '../not-checked'
import { MISHAP_KINDS, observedMishaps, type MishapKinds } from './script-mishaps'

export const installScript: StateCheck<MishapKinds> = {
  id: 'install-script',
  title: 'Install script fails, or undoes an upgrade',
  severity: 'blocker',
  explanation:
    "The package's scripts are followed through a first install and a reinstall, in the package manager's order and with its arguments. A script that is sure to stop either one blocks. A path that the reinstall loses is a warning, since the next upgrade will lose it too.",
  kinds: MISHAP_KINDS,
  reference: 'https://docs.fedoraproject.org/en-US/packaging-guidelines/Scriptlets/',
  onApplications: 'blocker',
  inspect(_, build) {
    const mishaps = mishapsOf(build)
    return mishaps ? observedMishaps(build, mishaps, 'the next upgrade', false) : []
  },
  notChecked: (_, build) => skipped('install-scripts', mishapsOf(build)?.isFollowed === false ? [build.name] : []),
}
