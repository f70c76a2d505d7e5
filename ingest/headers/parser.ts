import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { once, oncePer } from '@/lib/collections'
import { temporaryFolder } from '../temporary-file'
import { type Outcome, runLimited, type Spoiled } from './confined'
import { includeName } from '@/lib/facts/header-paths'
import type { HeaderText, Sources } from './sources'
import { BFLOAT_STAND_IN, type Toolchain } from './toolchain'

export type Language = 'c++' | 'c++20' | 'c'

/** Where a path that the parser names comes from. `file` is absent for the system's headers. */
export interface Origin {
  header: string
  own: boolean
  file?: HeaderText
}

export const MAIN = '/main'
const RELEASE = '/release'
const SYSTEM = '/system'
const STAND_INS = '/missing'

const FLAGS = [
  ...['-nostdinc', '-w', '-ferror-limit=5000', '-fno-caret-diagnostics', '-fno-spell-checking'],
  // g++ only warns of it.
  '-Wno-c++11-narrowing',
  // The body of a template that nothing uses bears on no layout, and is where GPU code usually is.
  '-fdelayed-template-parsing',
  // Several of ROCm's headers use `size_t` and `uint64_t` and leave it to their user to include these.
  ...['-include', 'stddef.h', '-include', 'stdint.h'],
  ...['-D__HIP_PLATFORM_AMD__', '-D__HIP_PLATFORM_HCC__', '-DROCM_NO_WRAPPER_HEADER_WARNING'],
  // Without it, hsa_api_trace.h includes paths of ROCr's source tree.
  '-DAMD_INTERNAL_BUILD',
]
const LANGUAGE_FLAGS = {
  'c++': ['-x', 'c++', '-std=gnu++17'],
  'c++20': ['-x', 'c++', '-std=gnu++20'],
  c: ['-x', 'c', '-std=gnu11', '-D_GNU_SOURCE'],
}
const ROCM_NAME = /^(hip|hsa|roc|rccl|amd[_-]?(comgr|dbgapi|smi|hsa)|miopen|migraphx|oam$|ck(_tile)?$|origami)/i
const LIBC_FOLDER = /^(sys|bits|gnu|asm|asm-generic|linux|net|netinet|arpa)$/
/** Headers rely on outside ones for these without saying so, as kfd_ioctl.h does on libdrm's for `__u32`. */
const STAND_IN = ['stddef.h', 'stdint.h', 'sys/types.h', 'linux/types.h']
  .map((name) => `#if __has_include(<${name}>)\n#include <${name}>\n#endif\n`)
  .join('')

/**
 * Runs castxml in a file system of clang's own making, which holds the release's headers and the system's and nothing
 * else, with or without bubblewrap. On disk the headers have numbers for names, so no path of a package is ever opened.
 */
export class Parser {
  private readonly folder = temporaryFolder('rocm-health-headers-')
  private readonly mapped: object[] = []
  private readonly searchFlags: string[]
  private readonly standIn = once(() => this.write(STAND_IN))
  private written = 0
  readonly standIns = new Set<string>()
  /** Macros that the compiler has refused as integers. Each might cost a later unit a second run. */
  readonly noIntegers = new Set<string>()
  /** Whether `__fp16` in the parser's output is what the headers call `__bf16`. */
  readonly hidesBfloat: boolean
  /** The processor time of all runs so far. */
  spent = 0

  constructor(
    private readonly toolchain: Toolchain,
    private readonly sources: Sources,
  ) {
    this.hidesBfloat = toolchain.targetFlags.includes(BFLOAT_STAND_IN) && !sources.mention('__fp16')
    this.searchFlags = [
      ...sources.tree.roots.map((root) => `-I${RELEASE}/${root}`),
      ...toolchain.includeFolders.map((_, at) => `-isystem${SYSTEM}/${at}`),
      ...sources.subfolders().map((folder) => `-idirafter${RELEASE}/${folder}`),
      `-idirafter${STAND_INS}`,
    ]
  }

  private write(text: string): string {
    const path = join(this.folder.path, String(this.written++))
    writeFileSync(path, text)
    return path
  }

  private mapHeaders(): void {
    const stored = oncePer((file: HeaderText) => this.write(file.text))
    const provided = new Set<string>()
    for (const { path, file } of this.sources.tree.places.values()) {
      this.mapped.push(mapping(`${RELEASE}/${path}`, stored(file)))
      provided.add(includeName(path).split('/')[0] as string)
    }
    for (const [at, folder] of this.toolchain.includeFolders.entries()) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const { name } = entry
        if (ROCM_NAME.test(name) || (provided.has(name) && !LIBC_FOLDER.test(name))) continue
        const real = join(folder, name)
        const isFolder = (entry.isSymbolicLink() ? statSync(real, { throwIfNoEntry: false }) : entry)?.isDirectory()
        this.mapped.push(mapping(`${SYSTEM}/${at}/${name}`, real, isFolder ? 'directory-remap' : 'file'))
      }
    }
  }

  /** Lets an include that is found nowhere give the basic integer types and no more. */
  addStandIn(name: string): void {
    this.standIns.add(name)
  }

  async run(language: Language, flags: string[], main: string, seconds: number, isSpoiled?: Spoiled): Promise<Outcome> {
    if (this.mapped.length === 0) this.mapHeaders()
    const roots = [
      mapping(MAIN, this.write(main)),
      ...[...this.standIns].map((name) => mapping(`${STAND_INS}/${name}`, this.standIn())),
      ...this.mapped,
    ]
    const overlay = this.write(JSON.stringify({ version: 0, 'use-external-names': false, fallthrough: false, roots }))
    const { castxml, targetFlags, sandbox } = this.toolchain
    const wall = sandbox ? [...sandbox, '--ro-bind', this.folder.path, this.folder.path, '--remount-ro', '/'] : []
    const options = [...targetFlags, ...FLAGS, ...LANGUAGE_FLAGS[language], ...this.searchFlags, ...flags]
    // The driver looks for its input on the real disk, so the source comes in as a prefix of an empty standard input.
    const outcome = await runLimited(
      [...wall, castxml, '-ivfsoverlay', overlay, ...options, '-Xclang', '-include', '-Xclang', MAIN, '-', '-o', '-'],
      seconds,
      isSpoiled,
    )
    this.spent += outcome.seconds
    return outcome
  }

  includeLine(file: HeaderText): string {
    return `#include "${RELEASE}/${file.path}"\n`
  }

  originOf(path: string): Origin {
    const plain = posix.normalize(path)
    const place = plain.startsWith(`${RELEASE}/`) && this.sources.tree.places.get(plain.slice(RELEASE.length + 1))
    if (place) return { header: includeName(place.file.path), own: place.own, file: place.file }
    return { header: plain.replace(/^\/(system\/\d+|missing)\//, ''), own: false }
  }

  /** Rewrites the parser's paths in a message as the names of headers. */
  withHeaderNames(text: string): string {
    return text.replace(/\/(release|system)\/[^:'"]+/g, (path) => this.originOf(path).header)
  }

  close(): void {
    this.folder.remove()
  }
}

function mapping(name: string, real: string, type = 'file'): object {
  return { type, name, 'external-contents': real }
}
