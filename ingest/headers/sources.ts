import { posix } from 'node:path'
import { distinct, oncePer } from '@/lib/collections'
import { outline } from './directives'
import { includeName, isForTools, isFragment } from '@/lib/facts/header-paths'
import { type HeaderLink, HeaderTree } from './tree'

export interface HeaderText {
  /** Within the package, without a leading `./` or `/`. */
  path: string
  text: string
}

export type HeaderFile = HeaderText | HeaderLink

const OTHER_PLATFORM = /(^|[/_])(nvidia|nvcc|cuda)[/_.]|_hip_cpu\./
const INNER_FOLDER = /(^|[/_])(details?|impl|internal)\//
/** ROCm 5 left a header at each old path that warns and includes the new one. */
const WRAPPER = /\bROCM_(SYMLINK_\w+|HEADER_WRAPPER_WERROR)\b|This file is deprecated\. Use/

/** A package's headers and those that they include, with who includes whom as far as their lines tell. */
export class Sources {
  readonly tree: HeaderTree<HeaderText>
  readonly own: HeaderText[]
  private readonly outline = oncePer((file: HeaderText) => outline(file.text))
  private readonly included = oncePer((file: HeaderText) => this.resolved(file, this.outline(file).includes))
  private readonly alwaysIncluded = oncePer((file: HeaderText) =>
    this.resolved(file, this.outline(file).alwaysIncludes),
  )

  constructor(own: readonly HeaderFile[], others: readonly HeaderFile[]) {
    this.tree = new HeaderTree(own, others)
    this.own = distinct([...this.tree.places.values()].filter((place) => place.own).map(({ file }) => file))
  }

  private resolved(file: HeaderText, names: string[]): HeaderText[] {
    return names.flatMap((name) => this.tree.resolve(file.path, name)?.file ?? [])
  }

  mention(word: string): boolean {
    return this.own.some(({ text }) => text.includes(word))
  }

  mayInclude(file: HeaderText, name: string): boolean {
    return [...closure(file, this.included)].some((other) => this.outline(other).includes.includes(name))
  }

  alwaysIncludes(file: HeaderText, name: string): boolean {
    return this.outline(file).alwaysIncludes.includes(name)
  }

  /** The file, and all that it is sure to include. */
  sureReach(file: HeaderText): Set<HeaderText> {
    return closure(file, this.alwaysIncluded)
  }

  includes(file: HeaderText): HeaderText[] {
    return this.included(file).filter((other) => other !== file)
  }

  /** The headers that a host program on AMD's platform might include. The rest count where these include them. */
  entries(): HeaderText[] {
    return this.own.filter((file) => {
      const name = includeName(file.path)
      if (isFragment(name) || OTHER_PLATFORM.test(name) || (INNER_FOLDER.test(name) && !isForTools(name))) return false
      if (file.text.length < 8192 && WRAPPER.test(file.text)) return false
      return ![...this.sureReach(file)].some(
        (other) => this.tree.places.get(other.path)?.own && this.outline(other).deviceOnly,
      )
    })
  }

  /** The folders below the include roots that some `#include` relies on. */
  subfolders(): string[] {
    const folders = [...this.tree.places.values()].flatMap(({ path, file }) =>
      this.outline(file).includes.flatMap((name) => {
        const place = this.tree.onSearchPath(path, name) ? undefined : this.tree.inSubfolder(name)
        return place ? posix.normalize(place.path.slice(0, -name.length - 1)) : []
      }),
    )
    return distinct(folders)
  }

  /**
   * Whether an include that is found nowhere can be left out. The compiler rejects any use of a type or a constant
   * from it, but takes an unknown macro in a condition for false: so no header that reaches it may test one.
   */
  canDoWithout(missing: string): boolean {
    const files = distinct([...this.tree.places.values()].map(({ file }) => file))
    const defined = new Set(files.flatMap((file) => this.outline(file).defines))
    return files
      .filter((file) => this.mayInclude(file, missing))
      .every((file) => this.outline(file).tests.every((name) => name.startsWith('_') || defined.has(name)))
  }
}

function closure(start: HeaderText, next: (file: HeaderText) => HeaderText[]): Set<HeaderText> {
  const reached = new Set([start])
  for (const file of reached) for (const other of next(file)) reached.add(other)
  return reached
}
