import { useMemo, type ReactNode } from 'react'
import type { Graph } from '@/lib/resources'
import { layoutGraph, NODE, reachable, type PlacedNode } from './layout-graph'
import { RebuildPosition } from './rebuild-order'

interface GraphDrawingProps {
  graph: Graph
  selected: string
  onSelect: (name: string) => void
}

/** A package that waits for its rebuild still links to the old one, so no link shows what forces it. */
function linesOf({ edges, forcedRebuilds }: Graph): Parameters<typeof layoutGraph>[0]['edges'] {
  const unlinked = forcedRebuilds.filter(({ from, to }) => !edges.some((edge) => edge.from === from && edge.to === to))
  return [...edges, ...unlinked.map((line) => ({ ...line, broken: false, isForced: true }))]
}

export function GraphDrawing({ graph, selected, onSelect }: GraphDrawingProps): ReactNode {
  const { nodes, edges, width, height } = useMemo(() => layoutGraph({ ...graph, edges: linesOf(graph) }), [graph])
  const related = new Set([...reachable(edges, selected), ...reachable(edges, selected, 'to')])
  return (
    <div className="overflow-x-auto p-2">
      <svg
        role="group"
        aria-label="Packages and their links"
        viewBox={`0 0 ${width} ${height}`}
        className="mx-auto"
        style={{ maxWidth: width, minWidth: width * 0.75 }}
      >
        {edges.map(({ from, to, path, broken, isForced, isImplied }) => {
          const isOwn = from === selected || to === selected
          if (isImplied && !isOwn) return null
          const sound = isOwn ? 'stroke-accent' : 'stroke-edge'
          const colour = isForced
            ? 'stroke-warn [stroke-dasharray:1.5_3]'
            : broken
              ? 'stroke-bad [stroke-dasharray:5_3]'
              : sound
          return (
            <path
              key={`${from} ${to}`}
              d={path}
              strokeWidth={broken || isForced || isOwn ? 1.6 : 1.1}
              className={`fill-none ${colour}`}
            >
              <title>{`${from} ${isForced ? 'must be rebuilt for' : 'needs'} ${to}`}</title>
            </path>
          )
        })}
        {nodes.map((node) => (
          <PackageNode
            key={node.package}
            node={node}
            position={
              graph.rebuildLevels.findIndex((level) => level.some(({ packages }) => packages.includes(node.package))) +
              1
            }
            isSelected={node.package === selected}
            isRelated={related.has(node.package)}
            onSelect={() => onSelect(node.package)}
          />
        ))}
      </svg>
    </div>
  )
}

interface PackageNodeProps {
  node: PlacedNode
  /** In the rebuild order, or 0. */
  position: number
  isSelected: boolean
  isRelated: boolean
  onSelect: () => void
}

function PackageNode({ node, position, isSelected, isRelated, onSelect }: PackageNodeProps): ReactNode {
  const plain = isRelated ? 'border-accent bg-accent-soft' : 'border-edge bg-surface'
  const isAtFault = node.causes.length + node.cannotLoad.length > 0
  const colours = position > 0 ? 'border-warn bg-warn-soft' : isAtFault ? 'border-bad bg-bad-soft' : plain
  return (
    <foreignObject x={node.x} y={node.y} {...NODE} className="overflow-visible">
      <button
        type="button"
        aria-pressed={isSelected}
        title={`${node.package} ${node.version}`}
        onClick={onSelect}
        className={`flex size-full items-center gap-1 rounded-md border px-2 text-left ring-accent aria-pressed:ring-2 ${colours}`}
      >
        <span className="min-w-0 flex-1 leading-4 *:block *:truncate">
          <span className="text-xs font-medium">{node.package}</span>
          <span className="text-[10px] text-muted">
            {node.cannotLoad[0] && <span className="font-semibold text-bad">cannot load · </span>}
            {node.version}
          </span>
        </span>
        {position > 0 && <RebuildPosition position={position} />}
      </button>
    </foreignObject>
  )
}
