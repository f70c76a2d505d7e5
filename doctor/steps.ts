import { sonameStem } from '@/lib/rocm/components'
import type { Consumer, Stack } from '@/lib/release/stack'
import { isRocmLibrary } from './names'

/** A name that is asked for while a binary is loaded. */
export interface Request {
  /** From the binary that is being loaded to the one that asks. */
  chain: Consumer[]
  name: string
  /** `opened` and `optional` ones go through `dlopen`, and the asker does without an optional one. */
  how: 'linked' | 'opened' | 'optional'
}

const COMGR = /^libamd_comgr\.so\.\d+$/

/** The loader's own steps, and then what is opened at run time. */
export function requestsOf({ loader }: Stack, root: Consumer): Request[] {
  const steps = loader.load(root)
  const chains = new Map([[root, [root]]])
  for (const { chain, found } of steps) if (found && !chains.has(found)) chains.set(found, [...chain, found])
  const linked = steps.map(({ name }) => name)
  return [
    ...steps.map(({ chain, name }): Request => ({ chain, name, how: 'linked' })),
    ...[...chains].flatMap(([opener, chain]) => openedBy(opener, linked).map((opened) => ({ chain, ...opened }))),
  ]
}

/** HIP does not start without its comgr. An application may open any library of ROCm's whose name it holds. */
function openedBy({ stem, name: opener, file }: Consumer, linked: string[]): Omit<Request, 'chain'>[] {
  const names = (file.opens ?? []).filter(isRocmLibrary)
  if (stem === 'libamdhip64') {
    const comgrs = names.filter((name) => COMGR.test(name))
    return comgrs.flatMap((name) =>
      file.needed.includes(name) ? [] : { name, how: comgrs.length > 1 ? 'optional' : 'opened' },
    )
  }
  const isLinked = (name: string): boolean => [opener, ...linked].some((each) => sonameStem(each) === sonameStem(name))
  return isRocmLibrary(opener) ? [] : names.flatMap((name) => (isLinked(name) ? [] : { name, how: 'optional' }))
}
