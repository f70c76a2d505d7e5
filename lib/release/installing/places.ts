import { posix } from 'node:path'
import { oncePer } from '../../collections'
import type { Build } from '../../facts'
import { isRocmPackage, knownComponent, type ComponentNames } from '../../rocm/components'
import { placementOf } from '../../ecosystems'

/** Its package manager puts each file at its own path. */
export function isSystemPackage(build: Build): boolean {
  return placementOf(build).root === 'system'
}

/** It is used as it is, with no package manager to add what it lacks. */
export function isBundle(build: Build): boolean {
  return placementOf(build).unpackaged === 'bundle'
}

/** A conda or Python environment holds other projects' files beside ROCm's. */
export const isEnvironment = oncePer(
  (build: Build): boolean =>
    isBundle(build) &&
    (build.installation?.files.names() ?? []).some((path) => /(^|\/)(conda-meta\/|pyvenv\.cfg$)/.test(path)),
)

const BUILD_FOLDER =
  /^\/(tmp|var\/(tmp|lib\/jenkins)|home|root|usr\/src|src|workspace|__w|builddir|startdir|long(er)?_pathname\w*)(\/|$)|\/(_?build|BUILD|BUILDROOT|obj-[\w-]+|_build_env|conda-bld|debian\/tmp|pkgdir|destdir)(\/|$)/

/** conda rewrites these prefixes when it installs a package. Spack's padding is part of a real path. */
const CONDA_PREFIX = /^(?!.*\/__spack_path_)\/.*_placehold[^/]*|^\/opt\/anaconda1anaconda2anaconda3/

export function isBuildPath(path: string): boolean {
  return BUILD_FOLDER.test(path) && !CONDA_PREFIX.test(path)
}

/** Distros own the first folders of /usr/local and a few below them, and NVIDIA's packages fill its `cuda`. */
const LOCAL_PATH = /^\/usr\/local\/(?!share\/|man\/|cuda|lib(64)?\/bpf\/?$)[^/]+\/./
/** Where manylinux images and containers keep their Python. */
const BUILDERS_PYTHON = /^\/opt\/(_internal\/|python\/cp\d|venv\/)/
/** A package may own /home or /root/bin, or a folder of the system that is named `build`. */
const OUTSIDE_SYSTEM = /^\/(?!(usr|lib|lib64|opt|etc|srv)\/|var\/(?!(tmp|lib\/jenkins)\/.)|root\/bin$)[^/]+\/./

/** Whether a path can only be the administrator's or a builder's, so that no distro's package has it. */
export function isLocalPath(path: string): boolean {
  return LOCAL_PATH.test(path) || BUILDERS_PYTHON.test(path) || (isBuildPath(path) && OUTSIDE_SYSTEM.test(path))
}

export function belowCondaPrefix(path: string): string | null {
  return CONDA_PREFIX.test(path) ? posix.resolve('/', `.${path.replace(CONDA_PREFIX, '')}`).slice(1) : null
}

/** `opt/rocm-6.4.1` for a path below it. */
export function rocmPrefixOf(path: string): string | null {
  return /^opt\/rocm[^/]*/.exec(path)?.[0] ?? null
}

/** Whether a library or tool of this name can only come from ROCm. */
export function isRocmName(name: string, names: ComponentNames): boolean {
  return knownComponent(name, names) !== null || isRocmPackage(name)
}

/** A folder in which libraries lie for others to link to, unlike one for plug-ins or private copies. */
export function isLibraryFolder(folder: string): boolean {
  return /(^|\/)lib(32|64)?(\/\w+-linux-\w+)?$/.test(folder)
}

/** Whether a path is part of an installation's layout. A folder can also hold sources, logs and examples. */
export function isInLayout(path: string): boolean {
  return (
    /(^|\/)(s?bin|lib(32|64|exec)?|include|etc|share\/(\w+\/)?(cmake|pkgconfig)|[^/]+\.data\/scripts)\//.test(path) &&
    !/(^|\/)(doc|docs|examples?|samples?|tests?|sysroot|site-packages\/pip|\.build-id)\//.test(path)
  )
}
