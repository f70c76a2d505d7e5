import { realpath, stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { located } from '@/ingest/located'
import { entryOf } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { Binary } from '@/lib/facts'
import type { Problem } from '@/lib/output/doctor'
import type { Consumer } from '@/lib/release/binaries'
import { loadOf } from '@/lib/release/loading/graph'
import type { Stack } from '@/lib/release/stack'
import { provides } from '@/lib/release/symbols'
import { sonameStem } from '@/lib/rocm/components'
import { counted, listed } from '@/lib/words'
import { identityOf, type Copy } from './copies'
import { isBelow, type Item } from '@/ingest/formats/system/disk'
import type { Machine } from './places'

/** The libraries whose functions a plug-in may take from its host, without linking to them. */
const GIVEN_BY_HOST: Record<string, RegExp> = {
  libamdhip64: /^(__)?hip[A-Z]/,
  'libhsa-runtime64': /^hsa_/,
  librocm_smi64: /^rsmi_/,
  libamd_smi: /^amdsmi_/,
}

const HOSTS_FUNCTIONS = new RegExp(
  Object.values(GIVEN_BY_HOST)
    .map(({ source }) => source)
    .join('|'),
)

export function isGivenByHost(symbol: string): boolean {
  return HOSTS_FUNCTIONS.test(symbol)
}

/** The file that `--app` names. A path into an unpacked system, or one as that system spells it, is followed there. */
export function appOn({ disk, roots, imageEnv }: Machine, given: string): Promise<Item> {
  return located(given, async () => {
    const path = resolve(given)
    const folder = await realpath(dirname(path)).catch(() => dirname(path))
    const system = roots.find((root) => root.isSystem && [path, folder].some((each) => isBelow(each, root.path)))
    const inRoot = system && (isBelow(path, system.path) ? path : folder + path.slice(dirname(path).length))
    let item = disk.find(inRoot?.slice(system?.path.length) ?? path)
    if (!item && imageEnv) throw new InputError('no such file in the image')
    if (!item && system) throw new InputError('no such file within the unpacked system')
    if (!item) {
      const real = await realpath(path)
      if ((await stat(real)).isFile()) disk.mount({ host: real, at: real.slice(1) })
      item = disk.find(real)
    }
    if (!item?.stats.isFile()) throw new InputError('not a regular file')
    if (await identityOf(item)) return item
    throw new InputError(
      'not a dynamically linked program or library. For a script, name the program or plug-in that it loads',
    )
  })
}

export function hostedLibraries(app: Binary, loaded: string[], copies: Copy[]): Item[] {
  return Object.entries(GIVEN_BY_HOST).flatMap(([stem, functions]) => {
    const isOfStem = (name: string): boolean => sonameStem(name) === stem
    if (app.kind === 'program' || loaded.some(isOfStem) || !app.imports.names().some((name) => functions.test(name)))
      return []
    return copies.find((copy) => isOfStem(copy.name) && copy.architecture === app.architecture)?.item ?? []
  })
}

/** What a plug-in takes from a library that it leaves to its host, and that library lacks. */
export function hostProblems(stack: Stack, app: Consumer): Problem[] {
  if (app.file.kind !== 'library') return []
  return stack.members.flatMap((host): Problem | [] => {
    const functions = entryOf(GIVEN_BY_HOST, host.stem)
    if (!functions || loadOf(stack, app).linked.includes(host)) return []
    const lacking = app.file.imports
      .items()
      .filter((wanted) => !wanted.weak && functions.test(wanted.name))
      .filter((wanted) => !stack.libraries.some((library) => provides(library, wanted)))
    if (lacking.length === 0) return []
    return {
      check: 'dependency-unresolved',
      severity: 'fault',
      message: `${app.name} needs ${counted(lacking.length, 'symbol')} that ${host.name} does not have.`,
      details: [
        listed(
          lacking.map(({ name }) => name),
          4,
        ),
      ],
      remedy: `Get a build of ${app.name} for this release of ROCm.`,
    }
  })
}
