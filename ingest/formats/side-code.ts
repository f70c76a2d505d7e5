import { posix } from 'node:path'
import type { SideCode, SideFile } from '@/lib/facts'
import { sortedTargets } from '@/lib/rocm/targets'
import { byPath, sortedGroups } from '@/lib/collections'
import type { CodeObject } from '../binary/code-object'
import { targetCodeOf } from '../binary/target-code'

export interface FoundSideFile {
  file: SideFile
  kernelName: string | null
  objects: CodeObject[]
}

export function sideFileOf(path: string, objects: CodeObject[], kernelName: string | null = null): FoundSideFile {
  const targets = sortedTargets(objects.map(({ target }) => target))
  return { file: { path, kind: kernelName === null ? 'code' : 'kpack', targets }, kernelName, objects }
}

/** Folders that differ only in a target, as `library/gfx90a` and `library/gfx942` do, hold one library's files. */
export function familyFolder(path: string): string {
  return posix
    .dirname(path)
    .replaceAll(/gfx[^/]*/g, '')
    .replace(/\/+$/, '')
}

/** One group for each folder, and in it for each binary whose code is in kpacks. */
export function sideCodeOf(found: FoundSideFile[]): SideCode[] {
  const groups = sortedGroups(found, ({ file, kernelName }) => `${familyFolder(file.path)} ${kernelName ?? ''}`)
  return groups.map(([, group]) => ({
    kernelName: group[0].kernelName,
    files: group.map(({ file }) => file).sort(byPath),
    targets: targetCodeOf(group.flatMap(({ objects }) => objects)),
  }))
}
