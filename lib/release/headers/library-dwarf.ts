import type { Build, DebugTypes } from '../../facts'
import type { Declaration } from '../../facts/declarations'
import { componentOfFolder } from '../../rocm/components'
import type { Member } from '../binaries'
import { buildsBy, type Stack } from '../stack'

const holdingDebugFile = buildsBy(({ debug }) => debug.flatMap(({ buildId }) => buildId ?? []))

/** A library's own DWARF, or that of a debug file anywhere in the release. One that was read goes before one that failed. */
export function dwarfSource(stack: Stack, { build, file }: Member): { build: Build; dwarf: DebugTypes } | undefined {
  const found = [
    ...build.debug.filter(({ path }) => path === file.path).map((dwarf) => ({ build, dwarf })),
    ...holdingDebugFile(stack, file.buildId ?? '').flatMap((holder) =>
      holder.debug.filter(({ buildId }) => buildId === file.buildId).map((dwarf) => ({ build: holder, dwarf })),
    ),
  ]
  return found.find(({ dwarf }) => dwarf.failure === null) ?? found[0]
}

export function dwarfOf(stack: Stack, member: Member): DebugTypes | undefined {
  return dwarfSource(stack, member)?.dwarf
}

/** Null where there is no DWARF that could be read. A type from `hip/…` is HIP's, wherever the build found that folder. */
export function dwarfDeclarations(stack: Stack, member: Member): Declaration[] | null {
  const dwarf = dwarfOf(stack, member)
  if (dwarf?.failure !== null) return null
  return dwarf.declarations.items().map(({ declaration }) => {
    const owner = componentOfFolder(declaration.header, stack.componentNames) ?? member.component
    return owner === member.component ? declaration : { ...declaration, own: false }
  })
}
