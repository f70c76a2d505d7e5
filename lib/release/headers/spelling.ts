import type { CType } from '../../facts/declarations'

export function plain(name: string): string {
  return name.replace(/@.*/, '')
}

/** A type as C would write it without a name: `const char*`, `uint64_t[32]`, `int (*)(void*)`. */
export function spell(type: CType, inner = ''): string {
  const joined = (name: string): string => `${name}${inner.startsWith('(') ? ' ' : ''}${inner}`
  const bound = /^[*&]/.test(inner) ? `(${inner})` : inner
  if (typeof type === 'string') return joined(plain(type))
  if ('tag' in type) return joined(plain(type.tag))
  if ('builtin' in type) return joined(type.builtin)
  if ('pointer' in type) return spell(type.pointer, `${type.volatile ? ' volatile' : ''}*${inner}`)
  if ('reference' in type) return spell(type.reference, `&${inner}`)
  if ('array' in type) return spell(type.array, `${bound}[${type.length ?? ''}]`)
  if ('const' in type) {
    const isPointer = typeof type.const === 'object' && 'pointer' in type.const
    return isPointer ? spell(type.const, ` const${inner}`) : `const ${spell(type.const, inner)}`
  }
  const parameters = [...type.parameters.map((parameter) => spell(parameter.type)), ...(type.variadic ? ['...'] : [])]
  return spell(type.returns, `${bound}(${parameters.join(', ')})${type.noexcept ? ' noexcept' : ''}`)
}
