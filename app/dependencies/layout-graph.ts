import type { Graph } from '@/lib/api/schemas'
import { groupBy, sum } from '@/lib/collections'

export const NODE = { width: 168, height: 38 }
const PITCH = { x: 216, y: 50 }
const MARGIN = 12

type Edge = Graph['edges'][number]
export type PlacedNode = Graph['nodes'][number] & { x: number; y: number }

export interface Drawing {
  nodes: PlacedNode[]
  edges: (Edge & { path: string; isImplied: boolean })[]
  width: number
  height: number
}

/** The packages that `start` needs, or with `to` those that need it, at any distance. */
export function reachable(edges: Edge[], start: string, end: 'from' | 'to' = 'from'): Set<string> {
  const found = new Set([start])
  for (const name of found) {
    for (const edge of edges) if (edge[end] === name) found.add(end === 'from' ? edge.to : edge.from)
  }
  return found
}

/** One column a depth. A package sits as near as it can to the mean height of those that it needs. */
function place({ nodes, edges }: Graph): Map<string, PlacedNode> {
  const placed = new Map<string, PlacedNode>()
  const columns = [
    ...groupBy(
      nodes.toSorted((a, b) => a.depth - b.depth),
      ({ depth }) => depth,
    ).values(),
  ]
  const rows = Math.max(...columns.map(({ length }) => length))
  for (const [column, members] of columns.entries()) {
    const wantedY = (name: string): number => {
      const needed = edges.flatMap(({ from, to }) => (from === name ? (placed.get(to) ?? []) : []))
      return sum(needed, ({ y }) => y) / (needed.length || 1)
    }
    for (const [row, node] of members.toSorted((a, b) => wantedY(a.package) - wantedY(b.package)).entries()) {
      const y = MARGIN + (row + (rows - members.length) / 2) * PITCH.y
      placed.set(node.package, { ...node, x: MARGIN + column * PITCH.x, y })
    }
  }
  return placed
}

export function layoutGraph(graph: Graph): Drawing {
  const placed = place(graph)
  const nodes = [...placed.values()]
  const edges = graph.edges.flatMap((edge) => {
    const [user, needed] = [placed.get(edge.from), placed.get(edge.to)]
    if (!user || !needed) return []
    const [x1, y1, x2, y2] = [needed.x + NODE.width, needed.y + NODE.height / 2, user.x, user.y + NODE.height / 2]
    const bend = (PITCH.x - NODE.width) * 0.7
    const isImplied = reachable(
      graph.edges.filter((other) => other !== edge),
      edge.from,
    ).has(edge.to)
    return { ...edge, isImplied, path: `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}` }
  })
  return {
    nodes,
    edges,
    width: Math.max(...nodes.map(({ x }) => x)) + NODE.width + MARGIN,
    height: Math.max(...nodes.map(({ y }) => y)) + NODE.height + MARGIN,
  }
}
