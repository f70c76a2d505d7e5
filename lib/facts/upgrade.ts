// The one way in for stored facts, whether from the database or from a transfer file, and of whichever release.
import { z } from 'zod'
import { InputError } from '../errors'
import { declaredRelations } from './relations'
import { NOTHING_MEASURED } from './reported'
import { StoredBuild } from './schema'
import { SCANNER_VERSION } from './versions'

const anyFields = z.array(z.looseObject({}))

/** Scanners 1 and 2 gave all facts one version, kept libraries apart from programs, and read little of a program. */
const Unversioned = z
  .looseObject({ libraries: anyFields, programs: anyFields, unchecked: z.array(z.string()) })
  .transform(({ libraries, programs, unchecked, ...build }) => ({
    ...build,
    versions: { manifest: 1, exports: 1, imports: 1, loading: 1, 'gpu-code': 1 },
    binaries: [
      ...libraries.map((library) => ({ ...library, kind: 'library' })),
      ...programs.map((program) => ({ ...program, kind: 'program', ...NOTHING_MEASURED, knows: { gpuCode: false } })),
    ],
    // The missing kind of fact now says this.
    unchecked: unchecked.filter((remark) => remark !== 'GPU code inside programs is not read.'),
  }))

const names = z.array(z.string()).default([])

/** Whatever a package ruled out or replaced was one list. Its lack of the kind `relations` says that this is a guess. */
const WithoutRelations = z
  .looseObject({
    relations: z.undefined().optional(),
    installation: z.looseObject({ provides: names, excludes: names }).nullish(),
  })
  .transform((build) => {
    const { provides = [], excludes = [] } = build.installation ?? {}
    return { ...build, relations: declaredRelations({ provides, conflicts: excludes, replaces: excludes }) }
  })

/** Oldest first. A step takes the builds that have its shape, and leaves the others as they are. */
const STEPS = [Unversioned, WithoutRelations]

const FromTheFuture = z.object({ scanner: z.number().gt(SCANNER_VERSION) })

function upgraded(build: unknown): unknown {
  if (FromTheFuture.safeParse(build).success)
    throw new InputError('it was made by a newer scanner. Upgrade this rocm-health.')
  return STEPS.reduce((older, step) => step.safeParse(older).data ?? older, build)
}

/** A build as any release stored it, read as today's. Fields that are no longer facts, such as components, fall away. */
export const AnyStoredBuild = z.preprocess(upgraded, StoredBuild)
