import { dependencyUnresolved } from '../../checks/loading/dependency-unresolved'
import { loadRefused } from '../../checks/loading/load-refused'
import type { Blocker } from '../../resources'
import type { Finding } from '../../verdict/findings'
import { hitWithFollowers } from '../../verdict/hit'

/** `others` are the findings beside it, of which some may follow from it. */
export function blockerOf(finding: Finding, others: Finding[]): Blocker {
  const { id, check, component, message, targets, causes } = finding
  return { id, check, component, message, targets, causes, ...hitWithFollowers(finding, others) }
}

/** A library that cannot load hurts its users, even where the release holds none of them. */
function hurtsOwnUsers({ check, applications }: Blocker): boolean {
  return [dependencyUnresolved.id, loadRefused.id].includes(check) && applications.length === 0
}

/** A cause already names all that its consequences hit, so it leads. Equals keep the order of the findings, which is that of the checks. */
export function mostHurtFirst(a: Blocker, b: Blocker): number {
  return (
    Math.sign(a.causes.length) - Math.sign(b.causes.length) ||
    b.applications.length - a.applications.length ||
    b.targets.length - a.targets.length ||
    b.packages.length - a.packages.length ||
    Number(hurtsOwnUsers(b)) - Number(hurtsOwnUsers(a))
  )
}
