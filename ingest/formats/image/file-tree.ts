// How layers add up: "Applying Changesets" and "Whiteouts" in layer.md of the OCI image specification.
import { posix } from 'node:path'
import { compareText } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { MOST_LINKS, parentOf } from '@/lib/release/installing/file-system'
import { checkLimit } from '../../limits'

/** One entry of a layer. A whiteout is known by its name, whatever its kind. */
export type Change<File> = { path: string } & (
  { kind: 'file'; file: File } | { kind: 'link' | 'hard-link'; target: string } | { kind: 'folder' | 'device' }
)

interface Folder<File> {
  kind: 'folder'
  children: Map<string, Node<File>>
}

/** `layer` is the last that wrote it, or wrote below it. */
export type Node<File> = { layer: number } & (
  Folder<File> | { kind: 'file'; file: File } | { kind: 'link'; target: string } | { kind: 'device' }
)

const WHITEOUT = '.wh.'
const OPAQUE = '.wh..wh..opq'

export function isWhiteout(path: string): boolean {
  return path.includes(WHITEOUT) && path.split('/').some((step) => step.startsWith(WHITEOUT))
}

/** The files of an image, in memory. Paths have no leading slash. */
export class FileTree<File> {
  private readonly root: Node<File> & Folder<File> = { kind: 'folder', children: new Map(), layer: 0 }
  private layer = 0

  apply(changes: Change<File>[]): void {
    this.layer++
    for (const change of changes) if (change.path !== '') this.applyOne(change)
  }

  /** What is at a path that has no link before its last step. */
  at(path: string): Node<File> | undefined {
    let node: Node<File> | undefined = this.root
    for (const step of path ? path.split('/') : []) node = node?.kind === 'folder' ? node.children.get(step) : undefined
    return node
  }

  /** A path with its links followed, as far as it exists. Null where they loop. */
  real(path: string): string | null {
    const ahead = path.split('/').reverse()
    const steps: string[] = []
    const nodes: (Node<File> | undefined)[] = [this.root]
    let followed = 0
    for (let step = ahead.pop(); step !== undefined; step = ahead.pop()) {
      if (step === '' || step === '.') continue
      const here = nodes[steps.length]
      const next = here?.kind === 'folder' ? here.children.get(step) : undefined
      if (step === '..') steps.pop()
      else if (next?.kind !== 'link') nodes[steps.push(step)] = next
      else if (++followed > MOST_LINKS) return null
      else {
        if (next.target.startsWith('/')) steps.length = 0
        ahead.push(...next.target.split('/').reverse())
      }
    }
    return steps.join('/')
  }

  /** The same, but for its last step. */
  placeOf(path: string): string | null {
    const folder = this.real(parentOf(path))
    return folder === null ? null : posix.join(folder, posix.basename(path))
  }

  /** What a path leads to. */
  find(path: string): Node<File> | undefined {
    const real = this.real(path)
    return real === null ? undefined : this.at(real)
  }

  /** Everything, sorted, each folder before what it holds. */
  entries(): [string, Node<File>][] {
    const all: [string, Node<File>][] = []
    const add = ({ children }: Folder<File>, prefix: string): void => {
      for (const [name, node] of [...children].sort(([a], [b]) => compareText(a, b))) {
        all.push([prefix + name, node])
        if (node.kind === 'folder') add(node, `${prefix}${name}/`)
      }
    }
    add(this.root, '')
    return all
  }

  private applyOne(change: Change<File>): void {
    const parent = this.real(parentOf(change.path))
    if (parent === null) throw new InputError(`${change.path} lies behind links that form a loop`)
    const name = posix.basename(change.path)
    if (name.startsWith(WHITEOUT)) {
      const folder = this.at(parent)
      if (folder?.kind !== 'folder') return
      for (const each of name === OPAQUE ? [...folder.children.keys()] : [name.slice(WHITEOUT.length)])
        this.hide(folder, each)
    } else if (!isWhiteout(change.path)) {
      const { children } = this.madeFolder(parent)
      children.set(name, { ...this.nodeFor(change, children.get(name)), layer: this.layer })
    }
  }

  /** Only a folder over a folder keeps what was there. */
  private nodeFor(change: Change<File>, old: Node<File> | undefined): Node<File> {
    const { layer } = this
    switch (change.kind) {
      case 'folder':
        return old?.kind === 'folder' ? old : { kind: 'folder', children: new Map(), layer }
      case 'file':
        return { kind: 'file', file: change.file, layer }
      case 'link':
        return { kind: 'link', target: change.target, layer }
      case 'device':
        return { kind: 'device', layer }
      case 'hard-link': {
        const twin = this.at(this.placeOf(change.target) ?? '')
        if (twin && twin.kind !== 'folder') return twin
        throw new InputError(`${change.path} is a hard link to ${change.target}, which is no file of the image`)
      }
    }
  }

  /** A whiteout hides what the layers below left, and nothing of its own layer. */
  private hide({ children }: Folder<File>, name: string): void {
    const node = children.get(name)
    if (node?.layer !== this.layer) children.delete(name)
    else if (node.kind === 'folder') for (const each of [...node.children.keys()]) this.hide(node, each)
  }

  private madeFolder(path: string): Folder<File> {
    const steps = path ? path.split('/') : []
    checkLimit('folderDepth', steps.length)
    let folder = this.root
    for (const step of steps) {
      const old = folder.children.get(step)
      const next: typeof folder = old?.kind === 'folder' ? old : { kind: 'folder', children: new Map(), layer: 0 }
      next.layer = this.layer
      folder.children.set(step, next)
      folder = next
    }
    return folder
  }
}
