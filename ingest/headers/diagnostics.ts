import { MAIN } from './parser'

export interface Diagnostic {
  /** The line of the main source that led to it, from 1, where the parser says. */
  mainLine: number | null
  /** The file that it lies in, and then those that include it, innermost first. */
  paths: string[]
  text: string
  /** The name of an include that was found nowhere. */
  missing: string | null
}

const LONGEST = 400

/** Reads clang's errors. It prints the chain of includes only where that differs from the message before. */
export function errorsIn(messages: string): Diagnostic[] {
  const errors: Diagnostic[] = []
  let chain: { path: string; line: number }[] = []
  let chainEnded = false
  for (const line of messages.split('\n').map((text) => text.slice(0, 4096))) {
    const includer = /^In file included from (.+):(\d+):$/.exec(line)
    if (includer) {
      if (chainEnded) chain = []
      chainEnded = false
      chain.push({ path: includer[1] as string, line: Number(includer[2]) })
      continue
    }
    const [, path, row, level, message = ''] = /^(.+?):(\d+):\d+: (fatal error|error|note): (.*)/.exec(line) ?? []
    if (path === undefined) continue
    chainEnded = true
    if (level === 'note') continue
    // What a header leaves open is found at the end of the input, which is no file.
    const isOutermost = path === MAIN || path === '<stdin>'
    const places = isOutermost ? [{ path, line: Number(row) }] : [{ path, line: Number(row) }, ...chain.toReversed()]
    errors.push({
      mainLine: places.find((place) => place.path === MAIN)?.line ?? null,
      paths: places.map((place) => place.path),
      text: `${isOutermost ? '' : `${path}:${row}: `}${message.slice(0, LONGEST)}`,
      missing: /^'(.+)' file not found/.exec(message)?.[1] ?? null,
    })
  }
  return errors
}

/** Whether an error is about a type or a built-in that only a later compiler has. */
export function needsNewerCompiler(error: string): boolean {
  return /is not supported on this target|bit sizes greater than|(unknown type name|undeclared identifier|unknown builtin) '(_Float\d+x?|_Decimal\d+|_BitInt|__(bf16|mfp8|float80|ibm128)|__builtin_\w+|__(is|has|remove|add|reference|datasizeof)_?\w*|typeof_unqual)'/.test(
    error,
  )
}

/** Whether an error is about a built-in of GPU code, which says that the header is not meant for a host compiler. */
export function needsGpuCompiler(error: string): boolean {
  return /(undeclared identifier|no member named) '(__(builtin_amdgcn|ockl|ocml|hip_atomic|shfl|popc|ffs|clz|ballot|lane|syncthreads|threadfence)|atomic[A-Z]|(thread|block)Idx'|warpSize')/.test(
    error,
  )
}
