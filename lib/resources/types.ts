import { z } from '@hono/zod-openapi'
import { Count, Names, SnapshotRef, Text } from './common'

export const TypeKind = z.enum([
  'struct',
  'union',
  'enum',
  'typedef',
  'callback',
  'function',
  'variable',
  'macro',
  'constant',
])

const Mark = z
  .enum(['same', 'moved', 'resized', 'retyped', 'renamed', 'renumbered', 'adjusted', 'added', 'removed'])
  .openapi('Mark')
const Bytes = z.number().describe('In bytes, with a fraction for a bit-field')
const Parameter = z.object({ name: z.string(), type: z.string(), mark: Mark })

const Layout = z
  .object({
    size: Count.nullable().describe('Null where the type is opaque'),
    alignment: Count.nullable(),
    fields: z.array(z.object({ ...Parameter.shape, offset: Bytes, size: Bytes })),
  })
  .openapi('Layout')

const Signature = z
  .object({
    returns: Parameter,
    parameters: z.array(Parameter).describe('The last has the type `...` where the function is variadic'),
  })
  .openapi('Signature')

const Enumerator = z
  .object({ name: z.string(), before: Text, after: Text, mark: Mark })
  .describe('Values are decimal text, since they can have 64 bits')

export const TypeChange = z
  .object({
    name: z.string().describe("As the old headers' users know it: the typedef, where there is one"),
    kind: TypeKind,
    header: z.string(),
    line: Count.nullable().default(null).describe('In the old header'),
    breaks: z.boolean().describe('An old binary would misbehave. That blocks only where the soname is unchanged'),
    reasons: Names.describe('Sentences on what breaks'),
    doubts: Names.default([]).describe('Sentences on what may break old binaries, where headers do not settle it'),
    stopsRebuild: Names.default([]).describe('Sentences on what stops old source from compiling'),
    witness: Names.default([]).describe('Lines of C++ that show it'),
    notes: Names.describe('Sentences on what changed and does no harm'),
    reachedBy: z
      .array(
        z.object({
          symbol: z.string(),
          path: Names.describe('A shortest path from the type to the export, with both ends'),
          importers: z
            .array(z.object({ package: z.string(), side: z.enum(['from', 'to']) }))
            .describe('Packages that import the export. One is of the side `from` where `to` is partial and lacks it'),
        }),
      )
      .describe('The exports that reach it, nearest first. None for a constant'),
    view: z.discriminatedUnion('form', [
      z.object({ form: z.literal('layout'), before: Layout, after: Layout }),
      z.object({ form: z.literal('enumerators'), enumerators: z.array(Enumerator) }),
      z.object({ form: z.literal('signature'), before: Signature, after: Signature }),
      z
        .object({ form: z.literal('text'), before: z.string(), after: z.string() })
        .describe('`after` is empty where the sentences say it all'),
    ]),
  })
  .openapi('TypeChange')
export type TypeChange = z.infer<typeof TypeChange>

export const TypeHit = z
  .object({
    name: z.string(),
    occurrences: z
      .array(z.object({ distro: z.string(), release: z.string(), package: z.string() }))
      .describe('In the newest snapshots of releases; at most 20, newest release first'),
  })
  .openapi('TypeHit')
export type TypeHit = z.infer<typeof TypeHit>

export const TypeTimeline = z
  .object({
    name: z.string(),
    releases: z
      .array(
        z.object({
          snapshot: SnapshotRef,
          presence: z
            .enum(['present', 'absent', 'unknown'])
            .describe("`unknown` where the release lacks the component's headers, or some of them did not parse"),
          change: z
            .object({
              kind: z.enum(['appeared', 'vanished', 'changed']),
              since: SnapshotRef.describe('The last release before it in which the presence is known'),
            })
            .nullable()
            .describe('`changed` is any difference in its definition. The comparison says whether that breaks'),
          declarations: z.array(
            z.object({
              package: z.string(),
              version: z.string(),
              component: z.string(),
              header: z.string(),
              knownAs: z.string().describe('Its name in a comparison'),
              kind: TypeKind.extract(['struct', 'union', 'enum', 'typedef']),
              size: Count.nullable().describe('In bytes. Null where it is opaque, or names a pointer or a function'),
              members: Count.nullable().describe('Its fields or enumerators'),
              aliasOf: Text.describe('What a `typedef` stands for'),
            }),
          ),
        }),
      )
      .describe('By distro, oldest first'),
  })
  .openapi('TypeTimeline')
export type TypeTimeline = z.infer<typeof TypeTimeline>
