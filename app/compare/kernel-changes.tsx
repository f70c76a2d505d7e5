import type { ReactNode } from 'react'
import type { KernelChange, LibraryDrift } from '@/lib/resources'
import { argumentChanges, argumentLayouts } from '@/lib/drift/kernels/arguments'
import { counted } from '@/lib/words'
import { route } from '../_api/routes'
import { Facts } from '../_ui/facts'
import { Select } from '../_ui/fields'
import { Fold } from '../_ui/fold'
import { chips, transition } from '../_ui/text'
import { ChangeList } from './change-list'
import type { Pair, TargetDrift } from './changes'
import { LayoutDiff } from './types/layout-diff'
import { useLibraryFilters } from './use-library-filters'

const ASPECTS = {
  wavefront: ['wavefront size', 'wavefrontSize'],
  spills: ['spills', 'spills'],
  scratch: ['scratch bytes', 'scratchBytes'],
} as const

function describe({ aspects, before, after }: KernelChange): string {
  const vgprs = (after ?? before)?.vgprs
  const changes = aspects
    .flatMap((aspect) => (aspect === 'layout' ? [] : [ASPECTS[aspect]]))
    .map(([label, fact]) => `${label}: ${transition(before?.[fact], after?.[fact])}`)
  return changes.join(' · ') || (vgprs ? counted(vgprs, 'VGPR') : '')
}

function argumentsOf({ aspects, before, after }: KernelChange): ReactNode {
  if (!aspects.includes('layout')) return null
  const layouts = [before?.layout ?? '', after?.layout ?? ''] as const
  return (
    <div className="-mx-3 -mb-1.5 text-xs">
      <Fold flush summary={`Its layout changed: ${argumentChanges(...layouts)}`}>
        <LayoutDiff view={{ form: 'layout', ...argumentLayouts(...layouts) }} />
      </Fold>
    </div>
  )
}

interface KernelChangesProps {
  pair: Pair
  /** Those whose kernels changed. */
  targets: [TargetDrift, ...TargetDrift[]]
  library: LibraryDrift
}

export function KernelChanges({ pair, targets, library }: KernelChangesProps): ReactNode {
  const [{ kernels }, set] = useLibraryFilters(library)
  const drift = targets.find(({ target }) => target === kernels) ?? targets[0]
  const { target } = drift
  return (
    <>
      <ChangeList
        what="kernels"
        library={library}
        title="Kernel changes"
        routeOf={(filters) => route('/comparison/kernels', { query: { ...pair, ...filters, target } })}
        describe={describe}
        detail={argumentsOf}
        controls={
          <Select
            label="Kernels of"
            value={target}
            options={targets.map((each) => each.target)}
            onChange={(kernels) => set({ kernels })}
          />
        }
      />
      <Families drift={drift} />
    </>
  )
}

function Families({ drift }: { drift: TargetDrift }): ReactNode {
  const { target, kernelFamilies, before, after, kernelsAdded, kernelsRemoved } = drift
  if (!kernelFamilies) return null
  const { added, removed } = kernelFamilies
  const families = (names: string[]): string => counted(names.length, 'kernel family', 'kernel families')
  if (added.length + removed.length === 0)
    return (
      <p className="text-muted">
        For {target}, both sides have the same kernel families: only template instances came and went.
      </p>
    )
  const summary = !after
    ? `${target} lost all of its code: ${counted(kernelsRemoved, 'kernel')} in ${families(removed)}.`
    : !before
      ? `All code for ${target} is new: ${counted(kernelsAdded, 'kernel')} in ${families(added)}.`
      : `For ${target}, ${families(removed)} went and ${added.length} came. The rest is template instances.`
  return (
    <div className="panel">
      <Fold summary={summary}>
        <div tabIndex={0} className="max-h-80 overflow-y-auto">
          <Facts facts={{ Went: chips(removed), Came: chips(added) }} />
        </div>
      </Fold>
    </div>
  )
}
