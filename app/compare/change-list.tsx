import type { ReactNode } from 'react'
import type { LibraryDrift, SymbolChange } from '@/lib/resources'
import type { CountedRoute } from '../_api/queries'
import { SymbolLink } from '../_symbols/symbol-link'
import { Badge } from '../_ui/badge'
import { Select, TextFilter } from '../_ui/fields'
import { NoMatch } from '../_ui/states'
import { useSettled } from '../_ui/use-settled'
import { ServerList } from '../_ui/virtual-list'
import { useLibraryFilters } from './use-library-filters'

const CHANGE_TONES = { removed: 'bad', changed: 'warn', added: 'good' } as const

type Changed = Pick<SymbolChange, 'change' | 'name' | 'demangled'>

interface ChangeListProps<T> {
  what: 'symbols' | 'kernels'
  library: LibraryDrift
  title: string
  routeOf: (filters: { change: Changed['change']; q: string }) => CountedRoute<T>
  /** Filters besides the text and the kind of change. */
  controls: ReactNode
  describe: (item: T) => string
  /** What stands under a row. */
  detail?: (item: T) => ReactNode
}

export function ChangeList<T extends Changed>({
  what,
  library,
  title,
  routeOf,
  controls,
  describe,
  detail,
}: ChangeListProps<T>): ReactNode {
  const [textName, changeName] = [`${what}-text`, `${what}-change`] as const
  const [{ [textName]: text, [changeName]: change }, set] = useLibraryFilters(library)
  const q = useSettled(text)
  return (
    <div className="space-y-2">
      <div className="toolbar">
        <h3 className="mr-auto leading-8 font-semibold max-sm:w-full">{title}</h3>
        {controls}
        <Select
          label="Change"
          any="Any change"
          value={change}
          options={Object.keys(CHANGE_TONES)}
          onChange={(value) => set({ [changeName]: value })}
        />
        <TextFilter
          label={`Find ${what}`}
          placeholder="Mangled or demangled"
          value={text}
          onChange={(value) => set({ [textName]: value })}
        />
      </div>
      <ServerList
        label={title}
        route={routeOf({ change: change as Changed['change'], q })}
        empty={
          <NoMatch what={what} filters={{ change, q }} onChange={() => set({ [textName]: '', [changeName]: '' })} />
        }
      >
        {(item) => (
          <>
            <ChangeRow item={item} description={describe(item)} />
            {detail?.(item)}
          </>
        )}
      </ServerList>
    </div>
  )
}

export function ChangeRow({ item, description }: { item: Changed; description: string }): ReactNode {
  return (
    <div className="flex flex-wrap gap-x-3">
      <span className="flex w-16">
        <Badge label={item.change} tone={CHANGE_TONES[item.change]} />
      </span>
      <SymbolLink name={item.name} demangled={item.demangled} />
      <span className="text-xs leading-5 wrap-anywhere text-muted sm:max-w-[40%]">{description}</span>
    </div>
  )
}
