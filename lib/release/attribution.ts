import { posix } from 'node:path'
import {
  binaryName,
  librariesOf,
  type Binary,
  type Build,
  type Defect,
  type Library,
  type SideCode,
  type SizedPart,
  type Sizes,
} from '../facts'
import { componentOfFolder, knownComponent, packageComponent, type ComponentNames } from '../rocm/components'
import type { Role } from '../policy/role'
import { ecosystemOf, placementOf } from '../ecosystems'

export type Attributed<T> = T & { component: string }

/** A build with the component of each of its parts. That is no fact: it follows from names, to which a policy can add. */
export interface AttributedBuild extends Attributed<Build> {
  role: Role
  binaries: Attributed<Binary>[]
  sideCode: Attributed<SideCode>[]
  defects: Attributed<Defect>[]
  sizes: (Omit<Sizes, 'parts'> & { parts: Attributed<SizedPart>[] }) | null
}

/** All that a package's component depends on. */
export interface PackageNames {
  name: string
  format: string
  source: string | null
}

/** No manifest names these, and a file's or folder's name says nothing about what is in it. */
export function isNamedByFile(build: Build): boolean {
  return placementOf(build).unpackaged !== undefined
}

export function componentOf(build: PackageNames, names?: ComponentNames): string {
  return packageComponent(build.name, ecosystemOf(build).isSourcePackage?.(build) ? null : build.source, names)
}

/** The library that shares the most folders with a path. Of equals, one that loads GPU code is likeliest to own it. */
function nearestLibrary<L extends Library>(libraries: L[], path: string): L | undefined {
  const steps = (library: L): number => posix.relative(posix.dirname(`/${library.path}`), `/${path}`).split('/').length
  const usesHip = ({ needed }: L): number => Number(needed.some((name) => name.startsWith('libamdhip64')))
  return libraries.toSorted((a, b) => steps(a) - steps(b) || usesHip(b) - usesHip(a))[0]
}

/** `rocblas` for a file in the folder that an image's ROCBLAS_TENSILE_LIBPATH names. */
function componentOfVariable({ system }: Build, path: string, names?: ComponentNames): string | null {
  const [variable] =
    Object.entries(system?.environment ?? {}).find(([, folder]) => `/${path}`.startsWith(`${folder}/`)) ?? []
  return variable ? knownComponent(variable.replace('_TENSILE_LIBPATH', ''), names) : null
}

export function attributed(build: Build, names?: ComponentNames, role: Role = 'rocm'): AttributedBuild {
  const component = componentOf({ ...build, source: build.manifest.source }, names)
  const ofLibrary = (name: string): string =>
    isNamedByFile(build) ? packageComponent(name, null, names) : (knownComponent(name, names) ?? component)
  const binaries = build.binaries.map((binary) => ({
    ...binary,
    component: binary.kind === 'library' ? ofLibrary(binaryName(binary)) : component,
  }))
  const ofNeighbours = (path: string): string =>
    (isNamedByFile(build) && nearestLibrary(librariesOf({ binaries }), path)?.component) || component
  const ofFile = (path: string): string =>
    componentOfVariable(build, path, names) ?? componentOfFolder(path, names) ?? ofNeighbours(path)
  const ofSideCode = (kernelName: string | null, path = ''): string => {
    // A report gathers all side files of its package in one group.
    if (build.evidence !== 'measured') return component
    return kernelName === null
      ? ofFile(path)
      : (knownComponent(posix.basename(kernelName), names) ?? ofNeighbours(path))
  }
  return {
    ...build,
    component,
    role,
    binaries,
    sideCode: build.sideCode.map((code) => ({ ...code, component: ofSideCode(code.kernelName, code.files[0]?.path) })),
    sizes: build.sizes && {
      ...build.sizes,
      parts: build.sizes.parts.map((part) => ({
        ...part,
        component: binaries.find(({ path }) => path === part.path)?.component ?? ofSideCode(part.kernelName, part.path),
      })),
    },
    defects: build.defects.map((defect) => ({
      ...defect,
      component: binaries.find(({ path }) => path === defect.path)?.component ?? ofFile(defect.path),
    })),
  }
}
