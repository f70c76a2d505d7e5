import fc from 'fast-check'

export const oneOf = <T>(items: readonly T[]) => fc.constantFrom(...items)
export const someOf = <T>(items: T[], maxLength: number) => fc.subarray(items, { maxLength })
export const rarely = <T>(value: fc.Arbitrary<T>, usual: T) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: value })
export const sometimes = rarely(fc.constant(true), false)
