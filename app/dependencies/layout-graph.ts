import { graphlib, layout } from '@dagrejs/dagre'
import { ascendingDistinct } from '@/lib/collections'
import type { Graph } from '@/lib/resources'

export const NODE = { width: 168, height: 38 }
const SPACING = { rankdir: 'RL', ranksep: 52, nodesep: 14, edgesep: 8, marginx: 12, marginy: 12 } as const

interface Point {
  x: number
  y: number
}

/** A link, or with `isForced` a rebuild that will make one. */
type Edge = Graph['edges'][number] & { isForced?: boolean }
export type PlacedNode = Graph['nodes'][number] & Point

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

/** A line from right to left that is level at each point. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const last = points[at - 1]
      return last ? `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`
    })
    .join('')
}

/** Where a link that was not laid out can cross each column between its ends. */
function gapsBetween(user: Point, needed: Point, centres: Point[]): Point[] {
  const clearance = (NODE.height + SPACING.nodesep) / 2
  const columns = ascendingDistinct(centres.map(({ x }) => x)).filter((x) => x > needed.x && x < user.x)
  return columns.reverse().map((x) => {
    const y = user.y + ((needed.y - user.y) * (user.x - x)) / (user.x - needed.x)
    const obstacle = centres.find((centre) => centre.x === x && Math.abs(centre.y - y) < clearance)
    return { x, y: obstacle ? obstacle.y + (y > obstacle.y ? clearance : -clearance) : y }
  })
}

/**
 * Nearly everything links to the HIP runtime, so a sound link that a longer chain implies is left out of the layout.
 * It is drawn only on request, through the gaps that the layout leaves.
 */
export function layoutGraph({ nodes, edges }: { nodes: Graph['nodes']; edges: Edge[] }): Drawing {
  const graph = new graphlib.Graph().setGraph({ ...SPACING })
  for (const node of nodes) graph.setNode(node.package, { ...NODE })
  const links = edges.filter(({ from, to }) => graph.hasNode(from) && graph.hasNode(to))
  // One at a time, since each link of a cycle can be implied by the others.
  let kept = links
  for (const edge of links) {
    const others = kept.filter((other) => other !== edge)
    const real = others.filter(({ isForced }) => !isForced)
    if (!edge.broken && !edge.isForced && reachable(real, edge.from).has(edge.to)) kept = others
  }
  for (const { from, to } of kept) graph.setEdge(from, to, {})
  layout(graph)

  const centre = (name: string): Point => graph.node(name)
  const side = (name: string, sign: number): Point => ({
    x: centre(name).x + (sign * NODE.width) / 2,
    y: centre(name).y,
  })
  const centres = nodes.map((node) => centre(node.package))
  // A line that passed behind a package would look like its link, so it crosses each column level, in a gap.
  const crossings = ({ from, to }: Edge): Point[] => {
    const bends: Point[] = graph.edge(from, to)?.points ?? gapsBetween(centre(from), centre(to), centres)
    return bends
      .filter(({ x }) => centres.some((each) => each.x === x))
      .flatMap(({ x, y }) => [1, -1].map((sign) => ({ x: x + (sign * NODE.width) / 2, y })))
  }
  const { width = 0, height = 0 } = graph.graph()
  return {
    nodes: nodes.map((node) => {
      const { x, y } = side(node.package, -1)
      return { ...node, x, y: y - NODE.height / 2 }
    }),
    edges: links.map((edge) => {
      const isImplied = !kept.includes(edge)
      const points = [side(edge.from, -1), ...crossings(edge), side(edge.to, 1)]
      return { ...edge, isImplied, path: curveThrough(points) }
    }),
    width,
    height,
  }
}
