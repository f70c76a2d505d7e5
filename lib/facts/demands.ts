// What a binary asks of the loader and of the CPU, beyond libraries and symbols.
import { z } from 'zod'
import { count, maybeText, text } from './fields'

/** A fault in the file's headers for which glibc always refuses it. */
const Flaw = z.enum(['os-abi', 'abi-version', 'elf-version', 'padding', 'header-size', 'segment-order', 'relr'])
export type Flaw = z.infer<typeof Flaw>

export const Demands = z.object({
  flaws: z.array(Flaw),
  /** The largest page, up to 64 KiB, within which each segment has the same place in the file and in memory. */
  pageBytes: count,
  /** Each segment keeps to the alignment that it states. */
  keepsAlignment: z.boolean(),
  /** The symbol versions that it asks each soname for. The loader checks them whether or not a symbol has them. */
  versions: z.array(z.object({ from: text, name: text, weak: z.boolean() })),
  /** A program's dynamic loader. */
  interpreter: maybeText,
  /** It was linked with `-z nodlopen`. */
  forbidsDlopen: z.boolean(),
  /** Its thread-local block, if it reaches that by the initial-exec model. */
  staticTls: z.object({ bytes: count, alignment: count }).nullable(),
  hasTextRelocations: z.boolean(),
  /** The x86-64 level that its note makes the loader ask for, from 1 to 4. */
  statedCpuLevel: count,
})
export type Demands = z.infer<typeof Demands>

/** The newest x86-64 vector extension that a binary uses without asking the CPU, and where one such instruction lies. */
export const CpuUse = z.object({ extension: z.enum(['AVX', 'AVX-512']), offset: count })
export type CpuUse = z.infer<typeof CpuUse>
