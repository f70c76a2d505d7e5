// How HIP finds code in kpacks: shared/kpack/runtime/src/loader.cpp in ROCm/rocm-systems.
import { distinct } from '../../../collections'
import { processorsOf } from '../../../rocm/targets'
import type { Consumer } from '../../binaries'
import { damageIn } from '../../gpu-code'
import { locate, realPath } from '../../installing/file-system'
import type { Stack } from '../../stack'
import { homesOf } from './surroundings'

export interface PackedBundles {
  /** For each bundle that the binary registers, the targets that its kpacks hold it for. */
  held: string[][]
  /**
   * Registered numbers above the last that any kpack holds. With relocatable device code, many units register one
   * bundle under a number each, so these prove no fault.
   */
  surplus: number[]
}

/** Null where the facts do not show both what a binary registers and what its kpacks hold. */
export function packedBundlesOf(consumer: Consumer): PackedBundles | null {
  const { build, file, side } = consumer
  const registered = build.installation?.kernelData?.registered.find(({ path }) => path === file.path)?.bundles
  const holders = distinct(side.filter(({ code }) => code.kernelName !== null).map((each) => each.build))
  if (!registered?.length || holders.some(({ installation }) => !installation?.kernelData) || damageIn(consumer).own)
    return null
  const packed = holders
    .flatMap(({ installation }) => installation?.kernelData?.packed ?? [])
    .filter(({ kernelName }) => kernelName === file.kpack?.kernelName)
    .map(({ target, bundles }) => ({ target, bundles: new Set(bundles), last: bundles.at(-1) ?? -1 }))
  const last = packed.reduce((most, each) => Math.max(most, each.last), -1)
  if (last < 0) return null
  return {
    held: registered
      .filter((bundle) => bundle <= last)
      .map((bundle) => packed.flatMap(({ target, bundles }) => (bundles.has(bundle) ? target : []))),
    surplus: registered.filter((bundle) => bundle > last),
  }
}

/** The files that HIP tries for a binary's code for a target, with their links followed. */
export function searchedKpacks(stack: Stack, consumer: Consumer, target: string): string[] {
  const [processor = '', ...features] = target.split(':')
  const spellings = [target, processor, ...features.map((each) => `${processor}:${each}`), ...processorsOf(target)]
  return (consumer.file.kpack?.searchPaths ?? [])
    .flatMap((path) =>
      path.startsWith('/')
        ? locate(stack, path, consumer.build)
        : homesOf(stack, consumer).map((home) => `${home}/${path}`),
    )
    .flatMap((path) => distinct(spellings).map((spelling) => path.replace('@GFXARCH@', spelling)))
    .flatMap((path) => realPath(stack, path) ?? [])
}
