// What a package says of itself, to be held against what it holds.
import { z } from 'zod'
import { count, maybeNumber, maybeText, text, texts } from './fields'

/** Each list of paths holds the first thousand. */
const WheelFacts = z.object({
  fileName: text,
  infoFolders: texts,
  requiresPython: text.optional(),
  /** From `WHEEL`. Null without that file. */
  format: z.object({ version: maybeText, tags: texts }).nullable(),
  /** Null without a `RECORD`. */
  record: z.object({ hasBlankLine: z.boolean(), unlisted: texts, absent: texts, altered: texts }).nullable(),
})
export type WheelFacts = z.infer<typeof WheelFacts>

/** Paths with one owner and mode, where those are not root's and the usual ones. */
const Access = z.object({
  isFolder: z.boolean(),
  mode: count,
  /** Empty where the archive gives only a number. RPM gives only names. */
  user: text,
  group: text,
  uid: maybeNumber,
  gid: maybeNumber,
  /** The first thousand. */
  paths: texts,
})
export type Access = z.infer<typeof Access>

/** Something that loading a CMake file does. `isSure` is false under a condition that only running it would settle. */
const CmakeStep = z.discriminatedUnion('does', [
  /** In a name or a path, `*` stands for what is not known. */
  z.object({ does: z.literal('define'), target: text, needsLocation: z.literal(true).optional() }),
  /** It says where an imported target's file is. */
  z.object({ does: z.literal('locate'), target: text }),
  z.object({ does: z.literal('link'), target: text, to: text, isSure: z.boolean() }),
  /** It stops with an error unless the target is there. */
  z.object({ does: z.literal('expect'), target: text }),
  /** It stops at a command that it has not defined, or at a placeholder such as `@PACKAGE_INIT@`. */
  z.object({ does: z.literal('stop'), at: text }),
  /** `path` starts with a slash, also below the root of a package that can lie anywhere. */
  z.object({ does: z.literal('include'), path: text, isSure: z.boolean(), isRequired: z.boolean() }),
  z.object({
    does: z.literal('find'),
    name: text,
    version: maybeText,
    isExact: z.boolean(),
    /** The file gives no place of its own to look in. */
    isUnaided: z.literal(true).optional(),
    isSure: z.boolean(),
    isRequired: z.boolean(),
  }),
  /** A version file from one of CMake's templates accepts older requests that share this many leading numbers. */
  z.object({ does: z.literal('offer'), version: text, sharedParts: count }),
])
export type CmakeStep = z.infer<typeof CmakeStep>

const CmakeFile = z.object({ path: text, steps: z.array(CmakeStep) })
export type CmakeFile = z.infer<typeof CmakeFile>

export const Metadata = z.object({
  wheel: WheelFacts.nullable(),
  access: z.array(Access),
  /** The first thousand folders that an RPM owns with each mode and owner. `access` is empty for the usual ones. */
  folders: z.array(z.object({ access: text, paths: texts })).optional(),
  /** The accounts that it has the system make. */
  accounts: texts,
  /** The sonames that it offers to other packages: RPM's and pacman's provides, or Debian's shlibs. */
  sonames: texts,
  cmake: z.array(CmakeFile),
})
export type Metadata = z.infer<typeof Metadata>
