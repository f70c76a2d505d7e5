// conda replaces its placeholder only in the files that the package lists as having one.
import type { Reference } from '@/lib/facts'

const PATHS = 'info/paths.json'
const OLDER_LIST = 'info/has_prefix'

export function listsPrefixes(path: string): boolean {
  return path === PATHS || path === OLDER_LIST
}

/** Without its padding, a placeholder that stays is a path of the build like any other. One in a link always stays. */
export function unreplaced(path: string): string {
  return path.replace(/_placehold[^/]*/, '…')
}

export class CondaPrefixes {
  private readonly lists: string[] = []
  private isKnown = false

  add(file: string, text: string): void {
    this.isKnown ||= file === PATHS
    const entries = file === PATHS ? (text.match(/\{[^{}]*\}/g) ?? []) : text.split('\n')
    for (const entry of entries)
      if (file === OLDER_LIST || /"prefix_placeholder"\s*:\s*"/.test(entry)) this.lists.push(entry)
  }

  settled(reference: Reference): Reference {
    const { file, path } = reference
    if (!this.isKnown || !path.includes('_placehold') || this.lists.some((each) => each.includes(file)))
      return reference
    return { ...reference, path: unreplaced(path) }
  }
}
