import { posix } from 'node:path'
import { byPath, compareText, distinct, groupBy, sortedDistinct } from '@/lib/collections'
import type {
  Build,
  CmakeFile,
  DeclaredRelations,
  File,
  Hook,
  Installation,
  Metadata,
  Reference,
  Scripts,
} from '@/lib/facts'
import { factSet } from '@/lib/facts/fact-set'
import { textOf, type Entry, type FileEntry } from '../../archives/entry'
import { bitcodeWriter, isBitcode } from '../../binary/bitcode'
import { hasMagic } from '../../bytes/reader'
import { accountsMadeBy, UnusualAccess } from './access'
import { isCmakeFile, readCmake, UNREAD, type CmakeReading } from './cmake'
import { CondaPrefixes, listsPrefixes, unreplaced } from './conda-prefixes'
import { KernelDataFiles } from './kernel-data'
import { listsCommands, PythonCommands } from './python-commands'
import { PythonFiles } from './python-order'
import { interpreterIn, isReferring, lookedUpIn, referencesIn, SHELL_SCRIPT, wrappedIn } from './references'
import { effectsOf, foldersInLoaderConfig, hookNamedBy, hookOf, isLoaderConfig } from './scripts'

/** What a manifest says of installing, beyond the dependencies. */
export interface Relations extends Partial<
  DeclaredRelations &
    Pick<Installation, 'recommends' | 'minimums'> &
    Pick<Metadata, 'wheel' | 'sonames' | 'accounts' | 'folders'>
> {
  /** The scripts that run when it is installed. */
  hooks?: Hook[]
  triggers?: string[]
  /** By path. */
  digests?: Map<string, string>
}

/** The longest first line that Linux reads of a script. */
export const HEAD_BYTES = 256
const LARGEST_TEXT = 2 ** 20
const LARGEST_WRAPPER = 2 ** 12
const LARGEST_PYTHON = 2 ** 21
/** conda's placeholder for its prefix fills all of the head. */
const PYTHON_SCRIPT = /^#!(.*python|\S*_placehold\w*$)/
/** How installers start a Python whose path is too long for a first line. */
const PYTHON_BEHIND_SHELL = /^#!.*\n'''exec' /

/** The files that a package holds for its package manager, which are not installed. */
const METADATA: Record<string, RegExp> = { conda: /^info(\/|$)/, arch: /^\.[A-Z]+$/ }

function isRead(path: string): boolean {
  return (
    isReferring(path) ||
    isCmakeFile(path) ||
    isLoaderConfig(path) ||
    listsCommands(path) ||
    listsPrefixes(path) ||
    hookNamedBy(path) !== undefined
  )
}

/** Whether a file's content, and not only its name, bears on the installation. */
export function tellsOfInstallation(path: string, head: Buffer): boolean {
  return isRead(path) || path.endsWith('.py') || hasMagic(head, '#!') || isBitcode(head)
}

/** Gathers what installing a package would put on a system. */
export class InstalledFiles {
  readonly kernelData = new KernelDataFiles()
  private readonly access = new UnusualAccess()
  private readonly cmake: CmakeFile[] = []
  private readonly files = new Map<string, File>()
  private readonly symlinks = new Map<string, string>()
  private readonly references: Reference[] = []
  private readonly bitcode: { path: string; writer: string }[] = []
  private readonly libraryFolders: string[] = []
  private readonly hooks: Hook[] = []
  private readonly interpreters: Scripts['interpreters'] = []
  private readonly python = new PythonFiles()
  private readonly commands = new PythonCommands()
  private readonly prefixes = new CondaPrefixes()

  note(entry: Entry): void {
    const { path } = entry
    this.access.note(entry)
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
    if (isBitcode(head)) this.bitcode.push({ path: file, writer: bitcodeWriter(head) })
    if (!isRead(file) || entry.size > LARGEST_TEXT) {
      if (isCmakeFile(file)) this.addCmake(file, UNREAD)
      if (isReferring(file)) this.references.push({ file, role: 'undecided', path: '?' })
      this.references.push(...interpreterIn(head).map((named) => ({ file, ...named })))
      this.interpreters.push(...lookedUpIn(head).map((name) => ({ file, name })))
      if (entry.size <= LARGEST_WRAPPER && SHELL_SCRIPT.test(head.toString('latin1'))) {
        const script = await textOf(entry)
        this.interpreters.push(...wrappedIn(script).map((name) => ({ file, name })))
        if (PYTHON_BEHIND_SHELL.test(script)) await this.commands.addSource(file, script)
        return true
      }
      const isPython = file.endsWith('.py') || PYTHON_SCRIPT.test(head.toString('latin1'))
      if (!isPython || entry.size > LARGEST_PYTHON) return false
      const source = await textOf(entry)
      this.kernelData.addScript(source)
      // A folder or an image may give a stand-in for the text.
      if (entry.trueSize || (source === '' && entry.size > 0)) return true
      await this.python.add(file, source)
      await this.commands.addSource(file, source)
      return true
    }
    const text = await textOf(entry)
    if (isCmakeFile(file)) this.addCmake(file, readCmake(file, text))
    const hook = hookNamedBy(file)
    if (hook) this.hooks.push(hookOf(hook, text, { PREFIX: '', CONDA_PREFIX: '' }))
    else if (listsPrefixes(file)) this.prefixes.add(file, text)
    else if (listsCommands(file)) await this.commands.addList(file, text)
    else if (isLoaderConfig(file)) this.libraryFolders.push(...foldersInLoaderConfig(text))
    else if (isReferring(file)) for (const named of referencesIn(file, text)) this.references.push({ file, ...named })
    return true
  }

  private addCmake(file: string, { steps, paths }: CmakeReading): void {
    this.cmake.push({ path: file, steps })
    for (const named of paths) this.references.push({ file, ...named })
  }

  facts(
    { format, name, version }: Pick<Build, 'format' | 'name' | 'version'>,
    {
      hooks = [],
      recommends = [],
      wheel = null,
      sonames = [],
      accounts = [],
      minimums = [],
      digests,
      folders,
      triggers,
    }: Relations = {},
  ): Installation {
    const isInstalled = (path: string): boolean => !METADATA[format]?.test(path)
    const parents = new Set([...this.files.keys(), ...this.symlinks.keys()].map((path) => posix.dirname(path)))
    const references = this.references
      .filter(({ file }) => isInstalled(file))
      .map((each) => this.prefixes.settled(each))
    const key = ({ file, path }: Reference): string => `${file}\0${path}`
    const installation = {
      // Archives differ in whether they list folders, so only the empty ones are kept.
      files: factSet(
        [...this.files.values()]
          .filter(({ name }) => isInstalled(name) && !parents.has(name))
          .map((file) => (digests ? { ...file, digest: digests.get(file.name) ?? '' } : file)),
      ),
      symlinks: [...this.symlinks]
        .flatMap(([path, target]) =>
          isInstalled(path) ? { path, target: format === 'conda' ? unreplaced(target) : target } : [],
        )
        .sort(byPath),
    }
    const { libraryFolders, scriptedPaths, ...effects } = effectsOf({
      format,
      name,
      version,
      installation,
      hooks: [...hooks, ...this.hooks],
    })
    const texts = [...hooks, ...this.hooks].flatMap(({ text }) => text ?? [])
    const inOrder = <T extends { file: string }>(items: T[]): T[] =>
      items.filter(({ file }) => isInstalled(file)).sort((a, b) => compareText(a.file, b.file))
    return {
      ...installation,
      references: [...new Map(references.map((each) => [key(each), each])).values()].sort((a, b) =>
        compareText(key(a), key(b)),
      ),
      kernelData: this.kernelData.facts(),
      bitcode: [
        ...groupBy(this.bitcode.toSorted(byPath), ({ path, writer }) => `${posix.dirname(path)} ${writer}`).values(),
      ].map(([first]) => first),
      libraryFolders: sortedDistinct([...this.libraryFolders, ...libraryFolders]),
      scriptedPaths,
      scripts: {
        ...effects,
        interpreters: inOrder(this.interpreters),
        openings: inOrder(this.python.openings([...this.files.keys()])),
        ...this.commands.facts([...this.files.keys()].filter(isInstalled), { format }),
        ...(triggers && { triggers }),
      },
      minimums,
      recommends: distinct(recommends),
      metadata: {
        wheel,
        access: this.access.facts(format, isInstalled, texts),
        ...(folders && { folders }),
        accounts: sortedDistinct([...accounts, ...accountsMadeBy(texts)]),
        sonames: sortedDistinct(sonames),
        cmake: this.cmake.filter(({ path }) => isInstalled(path)).sort(byPath),
      },
    }
  }
}
