import { z } from 'zod'

/** A type as a header spells it. A plain string names a typedef, and a `tag` a record or an enum. `volatile` is said of the target. */
export type CType =
  | string
  | { tag: string }
  | { builtin: string; size: number | null }
  | { pointer: CType; volatile?: true }
  | { reference: CType }
  | { const: CType }
  | { array: CType; length: number | null }
  | Signature

export interface Signature {
  returns: CType
  /** `length` is that of a parameter that is written as an array. */
  parameters: { name?: string; type: CType; length?: number }[]
  variadic?: true
  /** A calling convention other than the machine's usual one, such as `ms_abi`. */
  convention?: string
  /** For a callback. A function's `promises` are in its overloads. */
  noexcept?: true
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
    z.object({ pointer: cTypeSchema, volatile: flag }),
    z.object({ reference: cTypeSchema }),
    z.object({ const: cTypeSchema }),
    z.object({ array: cTypeSchema, length: amount.nullable() }),
    z.object(signature),
  ]),
)

const signature = {
  returns: cTypeSchema,
  parameters: z.array(z.object({ name: z.string().optional(), type: cTypeSchema, length: amount.optional() })),
  variadic: flag,
  convention: z.string().optional(),
  noexcept: flag,
}

const common = {
  /**
   * With its C++ scope. A type without a name takes its typedef's, or else `parent.field`, or else its first member's
   * in braces. Where two headers give one name to different types, the later is `name@header`.
   */
  name: z.string(),
  /** As a program would include it: `rocm_smi/rocm_smi.h`. */
  header: z.string(),
  /** Headers give it for the package's own. Facts that lack it are from a reader that gave layouts and signatures alone. */
  line: amount.optional(),
  own: z.boolean(),
  /** For a member of a class that is not public. */
  access: z.enum(['protected', 'private']).optional(),
  /** For an export in DWARF that was read beside abidw: who wrote it. Only clang records conventions and pure methods. */
  producer: z.enum(['clang', 'other']).optional(),
}

const fieldSchema = z.object({
  /** Empty for an anonymous member or an unnamed bit-field. A base class goes by its own name. */
  name: z.string(),
  type: cTypeSchema,
  bitOffset: amount,
  /** The size of the type, or the width of a bit-field. */
  bits: amount,
  bitField: flag,
  volatile: flag,
  base: flag,
  /** A virtual base has no fixed offset, and 0 stands for it. */
  virtual: flag,
  private: flag,
  protected: flag,
  /** It is private, and code in the headers reads or writes it. */
  inlined: flag,
})

const virtualSchema = z.object({
  name: z.string(),
  ...signature,
  pure: flag,
  inline: flag,
  /** It can be called on a constant object. */
  onConst: flag,
  /** It overrides a method of a base other than the first, and so takes a slot of its own too. */
  again: flag,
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
  virtuals: z.array(virtualSchema).optional(),
  /** Those that take parameters and are left to the library. */
  constructors: z.array(z.object(signature)).optional(),
  /** Whether it is trivial for the purposes of calls (Itanium C++ ABI, 1.1). Known where something takes it by value. */
  trivial: z.boolean().optional(),
  /** For a class with virtual bases: its size without them, which is where they start in a complete object. */
  ownSize: amount.optional(),
  abstract: flag,
  final: flag,
  hasMethods: flag,
  uncopyable: flag,
  /** For each destructor and copying or moving member that it declares, whether that is `noexcept`. */
  nothrow: z.record(z.string(), z.boolean()).optional(),
  /** Its template is declared `extern`, so programs call the library's copies of its inline methods. */
  extern: flag,
  /** Inline code steps from one to the next. */
  stepped: flag,
  /** The enumerators, macros, functions and callbacks whose comments or inline code name it. */
  namedBy: z.array(z.string()).optional(),
  /** Those of them whose comments speak of a pointer to it, and of no memory of the caller's. */
  pointedBy: z.array(z.string()).optional(),
  /** A comment says that something throws it. */
  thrown: flag,
  /** For a class with private fields: the inline functions and macros that may cast it to plain numbers. */
  castBy: z.array(z.string()).optional(),
  /** What programs may not do: `destroy`, `assign`, and `throw NAME` in an override. Unknown where a class with methods lacks it. */
  forbids: z.array(z.string()).optional(),
})

/** What the comment on an enumerator or a macro says. */
const remark = {
  /** The stems of its first words, which tell a constant that was renamed from one that lost its value to another. */
  gist: z.string().optional(),
  /** The type that a query for it writes through a `void*`, such as `uint32_t` or `char[64]`. */
  answer: z.string().optional(),
}

/** Inline code passes it to an export as a code, or has another use for it that may reach the library. */
const inCode = z.enum(['passed', 'read']).optional()

const enumSchema = z.object({
  kind: z.literal('enum'),
  ...common,
  inCode,
  size: amount,
  scoped: flag,
  enumerators: z.array(z.object({ name: z.string(), value: integer, ...remark })),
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
  /** It is private, and code in the headers calls it. */
  inlined: flag,
  /** Its comment says that it gives an array, or code in the headers indexes its result. */
  indexed: flag,
  ...signature,
})

const variableSchema = z.object({
  kind: z.literal('variable'),
  ...common,
  symbol: z.string().optional(),
  type: cTypeSchema,
})

/** An integer that is compiled into programs. `constant` marks a variable, as opposed to a macro. */
const macroSchema = z.object({
  kind: z.literal('macro'),
  ...common,
  value: integer,
  constant: flag,
  inCode,
  ...remark,
  /** For a length: the functions whose comments name it. */
  namedBy: z.array(z.string()).optional(),
})

const overloadSchema = z.object({
  /** How many parameters it has. */
  takes: amount,
  /** The default arguments of the last ones. */
  defaults: z.array(z.string()).optional(),
  variadic: flag,
  explicit: flag,
  /** Its parameters' types, which tell an inline overload from others. A template has none. */
  types: z.string().optional(),
  inline: flag,
  constexpr: flag,
  final: flag,
  /** It can be called on a constant object. */
  const: flag,
  /** The only objects that a method's ref-qualifier lets it be called on. */
  on: z.enum(['lvalue', 'temporary']).optional(),
  /** The words of an inline function's result type, where that is a name or a pointer to one. */
  result: z.string().optional(),
  /** Of the template arguments that no call deduces: how many a call must give, and the defaults of the others. */
  templateNeeds: amount.optional(),
  templateDefaults: z.array(z.string()).optional(),
  /** What the compiler of a call relies on. `conditional` is a `noexcept` that depends on an expression. */
  promises: z.array(z.enum(['noexcept', 'conditional', 'noreturn'])).optional(),
  /** It is a private constructor, and code in the headers may call it. */
  inlined: flag,
  access: common.access,
})

/** What only a program's source can name, and how a C++ function may be called. Template arguments are left out. */
const sourceSchema = z.object({
  kind: z.literal('source'),
  ...common,
  form: z.enum(['macro', 'constant', 'function', 'template', 'using']),
  /** What a macro or a constant stands for, if that is one name or literal. */
  text: z.string().optional(),
  /** Also the parameters of a macro or a class template. */
  overloads: z.array(overloadSchema).optional(),
  /** A digest of the inline code. */
  code: z.string().optional(),
  /** For a class template: a digest of its bases, fields and virtual methods. */
  layout: z.string().optional(),
  /** For a concept: what it asks of a type, each part by itself. */
  requires: z.array(z.string()).optional(),
})

export const declarationSchema = z.discriminatedUnion('kind', [
  recordSchema,
  enumSchema,
  typedefSchema,
  functionSchema,
  variableSchema,
  macroSchema,
  sourceSchema,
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
export type Enumerator = EnumDeclaration['enumerators'][number]
export type TypedefDeclaration = z.infer<typeof typedefSchema>
export type FunctionDeclaration = z.infer<typeof functionSchema>
export type VariableDeclaration = z.infer<typeof variableSchema>
export type SourceDeclaration = z.infer<typeof sourceSchema>
export type Overload = z.infer<typeof overloadSchema>
export type Virtual = z.infer<typeof virtualSchema>
export type Declaration = z.infer<typeof declarationSchema>
export type HeaderFailure = z.infer<typeof headerFailureSchema>
export type HeaderFacts = z.infer<typeof headerFactsSchema>
