import { posix } from 'node:path'
import { byPath, compareText, distinct, sortedDistinct } from '@/lib/collections'
import type { DeclaredRelations, File, Installation, Reference } from '@/lib/facts'
import { factSet } from '@/lib/facts/fact-set'
import { textOf, type Entry, type FileEntry } from '../../archives/entry'
import { hasMagic } from '../../bytes/reader'
import { KernelDataFiles } from './kernel-data'
import { interpreterIn, isReferring, referencesIn } from './references'
import { effectsOf, foldersInLoaderConfig, isLoaderConfig } from './scripts'

/** What a manifest says of installing, beyond the dependencies. */
export interface Relations extends Partial<DeclaredRelations & Pick<Installation, 'recommends'>> {
  /** The scripts that run when it is installed. */
  scripts?: string[]
}

/** The longest first line that Linux reads of a script. */
export const HEAD_BYTES = 256
const LARGEST_TEXT = 2 ** 20
const ARCH_SCRIPT = '.INSTALL'

/** The files that a package holds for its package manager, which are not installed. */
const METADATA: Record<string, RegExp> = { conda: /^info(\/|$)/, arch: /^\.[A-Z]+$/ }

function isRead(path: string): boolean {
  return isReferring(path) || isLoaderConfig(path) || path === ARCH_SCRIPT
}

/** Whether a file's content, and not only its name, bears on the installation. */
export function tellsOfInstallation(path: string, head: Buffer): boolean {
  return isRead(path) || hasMagic(head, '#!')
}

/** Gathers what installing a package would put on a system. */
export class InstalledFiles {
  readonly kernelData = new KernelDataFiles()
  private readonly files = new Map<string, File>()
  private readonly symlinks = new Map<string, string>()
  private readonly references: Reference[] = []
  private readonly libraryFolders: string[] = []
  private readonly scripts: string[] = []

  note(entry: Entry): void {
    const { path } = entry
    if (entry.kind === 'link') {
      this.symlinks.set(path, entry.text ?? posix.relative(posix.dirname(`/${path}`), `/${entry.target}`))
    } else if (entry.kind === 'file') {
      const isExecutable = entry.mode === undefined ? null : (entry.mode & 0o111) !== 0
      this.files.set(path, { name: path, size: entry.trueSize ?? entry.size, isExecutable })
    } else if (path !== '') {
      this.files.set(path, { name: path, size: null, isExecutable: null })
    }
  }

  /** Takes what a file says, and tells whether that used up its content. */
  async read(entry: FileEntry, head: Buffer): Promise<boolean> {
    const { path: file } = entry
    if (!isRead(file) || entry.size > LARGEST_TEXT) {
      if (isReferring(file)) this.references.push({ file, role: 'undecided', path: '?' })
      this.references.push(...interpreterIn(head).map((named) => ({ file, ...named })))
      return false
    }
    const text = await textOf(entry)
    if (file === ARCH_SCRIPT) this.scripts.push(text)
    else if (isLoaderConfig(file)) this.libraryFolders.push(...foldersInLoaderConfig(text))
    else for (const named of referencesIn(file, text)) this.references.push({ file, ...named })
    return true
  }

  facts(format: string, { scripts = [], recommends = [] }: Relations = {}): Installation {
    const isInstalled = (path: string): boolean => !METADATA[format]?.test(path)
    const parents = new Set([...this.files.keys(), ...this.symlinks.keys()].map((path) => posix.dirname(path)))
    const references = this.references.filter(({ file }) => isInstalled(file))
    const key = ({ file, path }: Reference): string => `${file}\0${path}`
    const effects = effectsOf([...scripts, ...this.scripts])
    return {
      // Archives differ in whether they list folders, so only the empty ones are kept.
      files: factSet([...this.files.values()].filter(({ name }) => isInstalled(name) && !parents.has(name))),
      symlinks: [...this.symlinks]
        .flatMap(([path, target]) => (isInstalled(path) ? { path, target } : []))
        .sort(byPath),
      references: [...new Map(references.map((each) => [key(each), each])).values()].sort((a, b) =>
        compareText(key(a), key(b)),
      ),
      kernelData: this.kernelData.facts(),
      libraryFolders: sortedDistinct([...this.libraryFolders, ...effects.libraryFolders]),
      scriptedPaths: effects.scriptedPaths,
      recommends: distinct(recommends),
    }
  }
}
