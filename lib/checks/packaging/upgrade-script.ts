import { isOneDistro, namesakeIn } from '../../drift/upgrades'
import { isNewer } from '../../ecosystems/version-order'
import { mishapsOf, mishapsOfUpgrade } from '../../release/installing/scripts'
import type { DriftCheck } from '../check'
import { MISHAP_KINDS, observedMishaps, type MishapKinds } from './script-mishaps'

export const upgradeScript: DriftCheck<MishapKinds> = {
  id: 'upgrade-script',
  title: 'Scripts break the upgrade',
  severity: 'blocker',
  explanation:
    "The scripts of the baseline's package and of this one are followed through the upgrade, which must leave what a first install would. The old scripts are on users' machines already, so the new package has to make up for them.",
  kinds: MISHAP_KINDS,
  reference:
    'https://www.debian.org/doc/debian-policy/ch-maintainerscripts.html#details-of-unpack-phase-of-installation-or-upgrade',
  onApplications: 'blocker',
  compare: (comparison) =>
    comparison.builds.flatMap((build) => {
      const old = namesakeIn(comparison.before, build)
      const mishaps = old && isNewer(build, old) ? mishapsOfUpgrade(old, build) : null
      if (!mishaps) return []
      // `install-script` has those.
      const failures = mishaps.failures.filter(
        ({ hook }) => !mishapsOf(build)?.failures.some((each) => each.hook === hook),
      )
      const observed = observedMishaps(build, { ...mishaps, failures }, `the upgrade to ${build.version}`, true)
      return observed.length > 0 && isOneDistro(comparison) ? observed : []
    }),
}
