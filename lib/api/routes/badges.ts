import { findRelease, select, type ReleaseRef } from '../../db/releases'
import { judgementOf, standingOf } from '../../db/standing'
import { badge, type Tone } from '../../reports/badge'
import { loadStack } from '../../views/matrix'
import { freshnessLookup } from '../../views/releases'
import { supportIn } from '../../views/support'
import { counted } from '../../words'
import { name, ofRelease, RELEASE, target } from '../parameters'
import { textResult, type Routes } from '../route'
import { packageIn } from './packages'

const VERDICT_TONES = { ready: 'good', blocked: 'bad', unknown: 'neutral' } as const
const ANSWERS = {
  yes: ['ships code', 'good'],
  partly: ['partly', 'caution'],
  no: ['no code', 'bad'],
  unknown: ['unknown', 'neutral'],
} as const
const SVG = { result: textResult, produces: 'image/svg+xml' }

export const badgeRoutes: Routes = (add, { store }) => {
  const { db } = store
  /** Old data never shows green. */
  const marked = async (release: ReleaseRef, label: string, value: string, tone: Tone): Promise<string> => {
    const mark = release.current.sample ? 'sample' : (await freshnessLookup(db))(release).stale ? 'stale' : null
    return mark ? badge(label, `${value} (${mark})`, tone === 'good' ? 'neutral' : tone) : badge(label, value, tone)
  }
  add({
    ...SVG,
    path: `${RELEASE}/badge.svg`,
    operationId: 'getReleaseBadge',
    summary: "A badge of a release's verdict",
    params: ofRelease,
    async handle(query) {
      const release = await findRelease(db, query.distro, query.release)
      const { verdict } = await standingOf(store, release)
      return marked(release, `ROCm in ${release.distro} ${release.name}`, verdict, VERDICT_TONES[verdict])
    },
  })
  add({
    ...SVG,
    path: `${RELEASE}/packages/{name}/badge.svg`,
    operationId: 'getPackageBadge',
    summary: "A badge of a package's findings",
    params: { ...ofRelease, name },
    async handle(query) {
      const selected = await select(db, query)
      const stack = await loadStack(db, selected.snapshot)
      if (stack.unreadable.some((each) => each.name === query.name))
        return marked(selected.release, query.name, 'unreadable', 'neutral')
      const label = `${query.name} ${packageIn(stack, query.name).version}`.trim()
      const open = (await judgementOf(store, selected)).findings.filter(
        (finding) => finding.package === query.name && !finding.waiver,
      )
      const [blockers = 0, warnings = 0] = ['blocker', 'warning'].map(
        (kind) => open.filter(({ severity }) => severity === kind).length,
      )
      if (blockers > 0) return marked(selected.release, label, counted(blockers, 'blocker'), 'bad')
      return marked(
        selected.release,
        label,
        warnings > 0 ? counted(warnings, 'warning') : 'no blockers',
        warnings > 0 ? 'caution' : 'good',
      )
    },
  })
  add({
    ...SVG,
    path: `${RELEASE}/targets/{target}/badge.svg`,
    operationId: 'getTargetBadge',
    summary: 'A badge of whether a release ships code for a target',
    params: { ...ofRelease, target },
    async handle(query) {
      const release = await findRelease(db, query.distro, query.release)
      const [value, tone] = ANSWERS[supportIn(await loadStack(db, release.current), query.target).answer]
      return marked(release, `${query.target} in ${release.distro} ${release.name}`, value, tone)
    },
  })
}
