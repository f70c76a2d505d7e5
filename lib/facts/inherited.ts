/** The source under which an overlay holds what its base has from `source`. No source's own name starts so. */
export function inherited(source: string): string {
  return `@${source}`
}

/** How many bases down a source is: 0 for a release's own. */
export function depthOf(source: string): number {
  return source.search(/[^@]|$/)
}
