import { z } from 'zod'

/** A type as a header spells it. A plain string names a typedef, and a `tag` names a record or an enum. */
export type CType =
  | string
  | { tag: string }
  | { builtin: string; size: number | null }
  | { pointer: CType }
  | { reference: CType }
  | { const: CType }
  | { array: CType; length: number | null }
  | Signature

export interface Signature {
  returns: CType
  parameters: { name?: string; type: CType }[]
  variadic?: true
}

const amount = z.number().int().nonnegative()
const flag = z.literal(true).optional()
/** Decimal text, since a JSON number cannot hold 64 bits. */
const integer = z.string().regex(/^-?\d{1,39}$/)

const cTypeSchema: z.ZodType<CType> = z.lazy(() =>
  z.union([
    z.string(),
    z.object({ tag: z.string() }),
    z.object({ builtin: z.string(), size: amount.nullable() }),
    z.object({ pointer: cTypeSchema }),
    z.object({ reference: cTypeSchema }),
    z.object({ const: cTypeSchema }),
    z.object({ array: cTypeSchema, length: amount.nullable() }),
    z.object(signature),
  ]),
)

const signature = {
  returns: cTypeSchema,
  parameters: z.array(z.object({ name: z.string().optional(), type: cTypeSchema })),
  variadic: flag,
}

const common = {
  /**
   * With its C++ scope. A type without a name takes its typedef's, or else `parent.field`, or else its first member's
   * in braces. Where two headers give one name to different types, the later is `name@header`.
   */
  name: z.string(),
  /** As a program would include it: `rocm_smi/rocm_smi.h`. */
  header: z.string(),
  own: z.boolean(),
}

const fieldSchema = z.object({
  /** Empty for an anonymous member or an unnamed bit-field. A base class goes by its own name. */
  name: z.string(),
  type: cTypeSchema,
  bitOffset: amount,
  /** The size of the type, or the width of a bit-field. */
  bits: amount,
  bitField: flag,
  base: flag,
  private: flag,
})

const recordSchema = z.object({
  kind: z.literal('record'),
  ...common,
  union: flag,
  /** In bytes, as `alignment` is. Null where the headers keep the type opaque. */
  size: amount.nullable(),
  alignment: amount.nullable(),
  /** Empty for the types of libc and libstdc++. */
  fields: z.array(fieldSchema),
  /** The virtual methods that this class introduces, in the order of their slots. */
  virtuals: z.array(z.object({ name: z.string(), ...signature })).optional(),
})

const enumSchema = z.object({
  kind: z.literal('enum'),
  ...common,
  size: amount,
  enumerators: z.array(z.object({ name: z.string(), value: integer })),
})

const typedefSchema = z.object({ kind: z.literal('typedef'), ...common, type: cTypeSchema })

/** Inline functions are left out, and so are constructors and destructors, which their class stands for. */
const functionSchema = z.object({
  kind: z.literal('function'),
  ...common,
  /** The linker's name, where it is not `name`. */
  symbol: z.string().optional(),
  /** The record that a method takes as `this`. */
  receiver: z.string().optional(),
  ...signature,
})

const variableSchema = z.object({
  kind: z.literal('variable'),
  ...common,
  symbol: z.string().optional(),
  type: cTypeSchema,
})

const macroSchema = z.object({ kind: z.literal('macro'), ...common, value: integer })

export const declarationSchema = z.discriminatedUnion('kind', [
  recordSchema,
  enumSchema,
  typedefSchema,
  functionSchema,
  variableSchema,
  macroSchema,
])

const headerFailureSchema = z.object({ header: z.string(), error: z.string() })

export const headerFactsSchema = z.object({
  /** Sorted by name, kind and symbol. */
  declarations: z.array(declarationSchema),
  failures: z.array(headerFailureSchema),
  /** Headers that are not meant for a host compiler on AMD's platform, or only as parts of others. */
  skipped: z.array(z.string()),
  /** Includes that were found nowhere, and that the declarations proved not to need. */
  missingIncludes: z.array(z.string()),
})

export type Field = z.infer<typeof fieldSchema>
export type RecordDeclaration = z.infer<typeof recordSchema>
export type EnumDeclaration = z.infer<typeof enumSchema>
export type TypedefDeclaration = z.infer<typeof typedefSchema>
export type FunctionDeclaration = z.infer<typeof functionSchema>
export type VariableDeclaration = z.infer<typeof variableSchema>
export type Declaration = z.infer<typeof declarationSchema>
export type HeaderFailure = z.infer<typeof headerFailureSchema>
export type HeaderFacts = z.infer<typeof headerFactsSchema>
