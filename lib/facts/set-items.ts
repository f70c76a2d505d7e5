// The items of the long lists, which are stored apart from their builds.
import { z } from 'zod'
import { declarationSchema } from './declarations'
import { maybeNumber, maybeText, text } from './fields'

/** A defined, non-local dynamic symbol. A field is null where the evidence does not say. */
const Export = z.object({
  name: text,
  version: maybeText,
  /** False for `name@version`, which only programs that ask for that version bind to. */
  isDefault: z.boolean(),
  binding: z.enum(['global', 'weak', 'unique']).nullable(),
  type: z.enum(['function', 'object', 'tls', 'other']).nullable(),
  size: maybeNumber,
  /** The report allows it to vanish (Debian's `optional` tag). */
  optional: z.boolean(),
  /** `name` is C++ source text, not a mangled name (Debian's `c++` tag). */
  demangled: z.boolean(),
})
export type Export = z.infer<typeof Export>

const Import = z.object({
  name: text,
  version: maybeText,
  weak: z.boolean(),
  /** The soname that should give it, where that is known. `UNKNOWN` where a report says that it could not tell. */
  from: maybeText,
})
export type Import = z.infer<typeof Import>

/** A field is null where the evidence does not say. */
const Kernel = z.object({
  name: text,
  /** Explicit arguments as `offset:size:kind`, comma-separated. Layouts of same-named kernels are sorted and joined by `|`. */
  layout: maybeText,
  wavefrontSize: maybeNumber,
  vgprs: maybeNumber,
  /** Vector and scalar registers spilled. */
  spills: maybeNumber,
  scratchBytes: maybeNumber,
  ldsBytes: maybeNumber,
})
export type Kernel = z.infer<typeof Kernel>

/** A report or manifest file, kept so that a review patch can be applied to the stored build. */
const Document = z.object({ name: text, text })

/** A header, or a link to one or to a folder of them. `name` is its path. */
const Header = z.object({
  name: text,
  /** Of its text, which is no fact and is kept apart. Null for a link. */
  hash: maybeText,
  /** The names that it includes, one to a line. */
  includes: text,
  /** Those of them that stand under no condition. */
  alwaysIncludes: text,
  /** The path that a link leads to. */
  target: maybeText,
})
export type Header = z.infer<typeof Header>

/** A regular file, or with a null size a folder. `name` is its path. */
const File = z.object({
  name: text,
  size: maybeNumber,
  isExecutable: z.boolean().nullable(),
  /** The start of its digest, for an RPM or a wheel. Files that can stand in for each other have the same. */
  digest: text.optional(),
})
export type File = z.infer<typeof File>

const Declared = z.object({ name: text, declaration: declarationSchema })

/** The items of each role of set. A field that holds a set is named after its role. */
export const SET_ITEMS = {
  exports: Export,
  imports: Import,
  kernels: Kernel,
  documents: Document,
  files: File,
  headers: Header,
  types: Declared,
  declarations: Declared,
  mentions: z.object({ name: text }),
}
export type SetRole = keyof typeof SET_ITEMS
export type SetItem<Role extends SetRole> = z.infer<(typeof SET_ITEMS)[Role]>
