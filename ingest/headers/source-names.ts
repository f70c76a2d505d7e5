// The names that castxml leaves out, other than functions: templates, their members, concepts and aliases.
import { groupBy } from '@/lib/collections'
import type { SourceDeclaration } from '@/lib/facts/declarations'
import { contentHash } from '@/lib/facts/fact-set'
import type { ClassTemplates } from './class-templates'
import { arityOf, classIn, variablesIn } from './heads'
import { isTemplated, qualified, type Statement } from './statements'
import { isWord } from './tokens'

export type Source = Omit<SourceDeclaration, 'header' | 'own' | 'kind'> & { path: string }

export function placed({ path, lines }: Statement): Pick<Source, 'path' | 'line'> {
  return { path, line: lines[0] }
}

/** With alternatives, a further part may as well ask for less. */
function conceptOf(tokens: string[]): Pick<Source, 'code' | 'requires'> {
  const text = tokens.join(' ')
  const parts = text.split(/requires (?:\([^{]*)?\{|;|& &/).map((part) => part.replace(/^[\s}]+|\s+$/g, ''))
  const requires = parts.filter(Boolean).map((part) => part.replaceAll(/ (?!\w)|(?<!\w) /g, '').slice(0, 80))
  return { code: contentHash(text).slice(0, 5), ...(!/\| \||!|\b(or|not)\b/.test(text) && { requires }) }
}

export function sourceNames(statements: Statement[], layouts: ClassTemplates): Source[] {
  // A template's default arguments may stand in any one of its declarations.
  const templateHeads = groupBy(
    statements.filter((each) => each.templates.length === 1 && classIn(each)?.isSpecialized === false),
    (each) => qualified(each, classIn(each)?.path ?? []),
  )
  return statements.flatMap((each): Source[] => {
    const { rest, templates, defines, access, callable } = each
    if (callable) return []
    const isAlias = rest[0] === 'using' && rest[2] === '='
    const isUsing = rest[0] === 'using' && !isAlias && rest[1] !== 'namespace'
    const namespace = rest[0] === 'namespace' && rest[2] === '=' ? rest[1] : undefined
    const typedef = rest[0] === 'typedef' && isWord(rest.at(-1)) ? rest.at(-1) : undefined
    const template = isAlias || rest[0] === 'concept' ? rest[1] : (defines ?? typedef)
    const name = isUsing ? rest.at(-1) : isTemplated(each) || templates.length > 0 ? template : namespace
    if (!isWord(name)) {
      const variables = isTemplated(each) && access === 'public' ? variablesIn(each) : []
      return variables.map((one) => ({ name: qualified(each, [one]), form: 'constant', ...placed(each) }))
    }
    const heads = isAlias && templates.length === 1 ? [each] : templateHeads.get(qualified(each, [name]))
    const overloads = heads && { overloads: heads.map((head) => arityOf(head.templates[0] ?? [])) }
    const layout = defines && layouts.layoutOf(qualified(each, [name]))
    const form = isUsing || namespace ? 'using' : 'template'
    return [
      {
        name: qualified(each, [name]),
        form,
        ...placed(each),
        ...overloads,
        ...(access !== 'public' && { access }),
        ...(layout && { layout }),
        ...(rest[0] === 'concept' && conceptOf(rest.slice(3))),
      },
    ]
  })
}
