import { z } from 'zod'
import { maybeNumber, maybeText, text } from './fields'

const bytes = z.number().nonnegative()

/** What one processor, generic target or SPIR-V takes up, in all its modes. */
const TargetSize = z.object({
  processor: text,
  /** As they lie in the files. */
  installedBytes: bytes,
  /** The part of those that is a share of what was compressed together with other targets. */
  estimatedBytes: bytes,
  /** With compressed GPU code unpacked. */
  unpackedBytes: bytes,
  /** Its estimated share of the package file. Without one, the same as installed. */
  downloadBytes: bytes,
})
export type TargetSize = z.infer<typeof TargetSize>

/** The fat binary of one library or program, or one group of side files. */
const SizedPart = z.object({
  kind: z.enum(['binary', 'side-files']),
  /** The binary, or the first of the files. */
  path: text,
  /** As in `SideCode`. */
  kernelName: maybeText,
  targets: z.array(TargetSize),
})
export type SizedPart = z.infer<typeof SizedPart>

export const Sizes = z.object({
  /** Of all its regular files. What no part claims is shared by all GPUs. */
  installedBytes: bytes,
  /** Of the package file. Null where the files lay loose. */
  downloadBytes: maybeNumber,
  parts: z.array(SizedPart),
  /** On the build that stands for an image: the whole of it, with its packages. The download is of its layers. */
  image: z.object({ installedBytes: bytes, downloadBytes: bytes, targets: z.array(TargetSize) }).optional(),
})
export type Sizes = z.infer<typeof Sizes>
