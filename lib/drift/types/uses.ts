/**
 * How an old binary may depend on a record's size. Of several that apply, the first is the one to tell. `taken` only
 * says that some export takes a pointer to it other than `this`, whoever made it, and `filled` that one may write to the caller's.
 */
export const SIZE_USES = [
  'value',
  'returned',
  'caller',
  'array',
  'displacing',
  'sized',
  'embedded',
  'library',
  'taken',
  'filled',
] as const
export type SizeUse = (typeof SIZE_USES)[number]

export const BECAUSE: Record<SizeUse, string> = {
  value: 'it is passed by value',
  returned: 'it is passed by value',
  caller: 'the caller allocates it',
  array: 'it is an element of arrays',
  displacing: 'it lies inside a type that has no room for that',
  sized: 'the caller passes its size along with it',
  embedded: 'the types that hold it have room for that',
  library: 'only the library allocates it',
  taken: 'only the library allocates it',
  filled: 'the caller allocates it',
}
