// Headers do not say which instances of a class template a library holds, so samples stand for them.
import { groupBy } from '@/lib/collections'
import { contentHash } from '@/lib/facts/fact-set'
import { classIn, variablesIn } from './heads'
import { isTemplated, qualified, type Statement } from './statements'

const ownerOf = ({ scope }: Statement): string => qualified({ scope, rest: [] }, [])

/** The class templates that a unit's own headers define. Names have no template arguments. */
export class ClassTemplates {
  readonly defined: Set<string>
  /** Those with an `extern template`. */
  readonly extern: Set<string>
  /** Instances of each that the library holds methods of, or that a function template of the library names. */
  readonly samples: Map<string, string[]>
  private readonly definitions: Map<string, Statement>
  private readonly members: Map<string, Statement[]>

  constructor(statements: Statement[], undefinedRoutines: (Statement & { name: string })[]) {
    this.definitions = new Map(
      statements.flatMap((each) =>
        each.defines && each.templates.length > 0 ? [[qualified(each, [each.defines]), each]] : [],
      ),
    )
    this.defined = new Set(this.definitions.keys())
    this.members = groupBy(statements.filter(isTemplated), ownerOf)
    this.extern = new Set(
      statements.flatMap((each) => {
        const path = each.isInstantiation && each.tokens[0] === 'extern' && classIn(each)?.path
        return path ? qualified(each, path) : []
      }),
    )
    const left = undefinedRoutines.filter(isTemplated)
    const owners = new Set(left.map(({ name }) => name.slice(0, Math.max(0, name.lastIndexOf('::')))))
    const named = new Set(left.flatMap(({ rest }) => rest.filter((_, at) => rest[at + 1] === '<')))
    this.samples = new Map(
      [...this.definitions].flatMap(
        ([
          name,
          {
            defines = '',
            templates: [parameters = []],
          },
        ]) => {
          if (!owners.has(name) && !this.extern.has(name) && !named.has(defines)) return []
          const required = parameters.filter((parameter) => !parameter.includes('='))
          const given = (type: string): string[] =>
            required.map(([first]) => (/^(class|typename)$/.test(first ?? '') ? type : '1'))
          return [[name, ['float', 'double'].map((type) => `${name}<${given(type).join(', ')}>`)]]
        },
      ),
    )
  }

  /** Whether a static member has its value in the class. */
  hasValue(name: string): boolean {
    const at = name.lastIndexOf('::')
    return (this.members.get(name.slice(0, at)) ?? []).some(
      (each) => !each.callable && /[={]/.test(each.rest.join('')) && variablesIn(each).includes(name.slice(at + 2)),
    )
  }

  /** It tells of a change where the sample does not compile, as when the template asks its argument for a member. */
  layoutOf(name: string): string | undefined {
    const head = this.samples.has(name) && this.definitions.get(name)
    if (!head) return undefined
    const parts = (this.members.get(name) ?? []).flatMap((each) => {
      const { callable, rest } = each
      if (callable) return callable.before.includes('virtual') ? callable.path : []
      return rest.includes('static') || variablesIn(each).length === 0 ? [] : rest
    })
    return contentHash([...head.rest, ...parts].join(' ')).slice(0, 5)
  }
}
