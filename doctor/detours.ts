// Where the loader takes a library from another place than its user would think.
import { basename } from 'node:path'
import type { Item } from '@/ingest/formats/system/disk'
import { distinct, groupBy } from '@/lib/collections'
import type { Problem } from '@/lib/output/doctor'
import { parentOf } from '@/lib/release/installing/file-system'
import { runpathsOf } from '@/lib/release/loading/loader'
import type { Stack } from '@/lib/release/stack'
import { listed } from '@/lib/words'
import { isLeaf } from './names'
import { isInSitePackages, type Machine, type Place } from './places'
import type { Request } from './steps'

export const WHEEL_SHADOWED = 'wheel-shadowed'

export interface Detour {
  name: string
  /** The folder that gave it. */
  place: Place
  /** The wheel's own copy, which it hides. */
  hidden?: string
}

/** `paths` are those that the loader would try for the request, from the one that it takes. */
export function detourOf(
  { disk, places }: Machine,
  stack: Stack,
  { name, chain }: Request,
  [taken = '', ...later]: string[],
  item: Item,
): Detour | null {
  const place = places.find(
    ({ folder, by }) => folder === parentOf(taken) && ['LD_LIBRARY_PATH', 'bundled'].includes(by),
  )
  if (!place || isLeaf(name)) return null
  if (place.by === 'bundled')
    return runpathsOf(stack, chain).some((folder) => disk.folder(folder) === place.folder) ? null : { name, place }
  if (!isInSitePackages(chain[0]?.file.path ?? '')) return null
  const hidden = later.flatMap((path) => disk.file(path) ?? []).find(({ path }) => isInSitePackages(path))?.path
  return hidden && hidden !== item.path ? { name, place, hidden } : null
}

export function detourProblems(detours: Detour[]): Problem[] {
  const names = (some: Detour[]): string => listed(distinct(some.map(({ name }) => basename(name))), 3)
  const shadows = detours.filter(({ hidden }) => hidden)
  const shadowed: Problem = {
    check: WHEEL_SHADOWED,
    severity: 'warning',
    message: `LD_LIBRARY_PATH shadows a wheel's own ${names(shadows)}.`,
    details: distinct(
      shadows.map(({ name, place, hidden }) => `/${place.folder}/${name} is loaded in place of /${hidden}.`),
    ),
    remedy: 'Unset LD_LIBRARY_PATH, so that the wheel loads its own libraries.',
  }
  const unlisted = groupBy(
    detours.filter(({ hidden }) => !hidden),
    ({ place }) => place.folder,
  )
  return [
    ...(shadows.length > 0 ? [shadowed] : []),
    ...[...unlisted].map(([folder, own]): Problem => ({
      check: 'needs-launcher',
      severity: 'warning',
      message: `No run path leads to ${names(own)} in /${folder}.`,
      details: ['All is well if the application puts that folder on the path, or loads these by their paths first.'],
      remedy: `If it fails to start, add /${folder} to LD_LIBRARY_PATH.`,
    })),
  ]
}
