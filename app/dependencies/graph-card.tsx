import { useMemo, type ReactNode } from 'react'
import type { Graph } from '@/lib/resources'
import type { Scope } from '../_api/paths'
import { Card } from '../_ui/card'
import { Facts } from '../_ui/facts'
import { Link } from '../_ui/link'
import { Empty } from '../_ui/states'
import { chips } from '../_ui/text'
import { packageUrl } from '../_ui/urls'
import { useUrlState } from '../_ui/use-url-state'
import { GraphDrawing } from './graph-drawing'

const LEGEND = [
  ['Causes a rebuild, or cannot load', 'size-3 rounded-xs border border-bad bg-bad-soft'],
  ['Must be rebuilt', 'size-3 rounded-xs border border-warn bg-warn-soft'],
  ['Broken link', 'w-5 border-t-2 border-dashed border-bad'],
  ['Forces a rebuild', 'w-5 border-t-2 border-dotted border-warn'],
]

function isDrawn({ rebuildOrder, nodes, edges, forcedRebuilds }: Graph, name: string): boolean {
  return (
    rebuildOrder.includes(name) ||
    nodes.some((node) => node.package === name && node.cannotLoad.length > 0) ||
    [...edges, ...forcedRebuilds].some(({ from, to }) => from === name || to === name)
  )
}

export function GraphCard({ graph, scope }: { graph: Graph; scope: Scope }): ReactNode {
  const [{ package: chosen }, set] = useUrlState('package')
  const { edges } = graph
  const drawn = useMemo(
    () => ({ ...graph, nodes: graph.nodes.filter((node) => isDrawn(graph, node.package)) }),
    [graph],
  )
  const { nodes } = drawn
  const selected = nodes.some((node) => node.package === chosen) ? chosen : ''
  const linked = (names: string[]): ReactNode => chips(names, (name) => packageUrl(scope, name))
  const legend = LEGEND.map(([label, swatch]) => (
    <span key={label} className="flex items-center gap-1.5 text-xs text-muted">
      <span className={swatch} />
      {label}
    </span>
  ))
  return (
    <Card
      title="Dependency graph"
      note="A package needs those to its left. Select one to see all its links."
      actions={legend}
    >
      {nodes.length > 0 ? (
        <GraphDrawing
          graph={drawn}
          selected={selected}
          onSelect={(name) => set({ package: name === selected ? '' : name })}
        />
      ) : (
        <Empty title="No package links to another of this release" />
      )}
      <div className="border-t border-line p-4 has-[dl:empty]:hidden">
        <Facts
          facts={
            selected
              ? {
                  Selected: <Link href={packageUrl(scope, selected)}>{selected}</Link>,
                  Needs: linked(edges.flatMap(({ from, to }) => (from === selected ? to : []))),
                  'Needed by': linked(edges.flatMap(({ from, to }) => (to === selected ? from : []))),
                  'Forces to rebuild': linked(
                    graph.forcedRebuilds.flatMap(({ from, to }) => (to === selected ? from : [])),
                  ),
                }
              : {
                  'Without links': linked(
                    graph.nodes.flatMap((node) => (isDrawn(graph, node.package) ? [] : node.package)),
                  ),
                }
          }
        />
      </div>
    </Card>
  )
}
