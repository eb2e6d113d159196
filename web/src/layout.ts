// Places an incident's graph on the page.
import { Graph as Layered, layout } from "@dagrejs/dagre";
import { distinct, shorten } from "./format";
import type { Edge, Entity, Graph } from "./model";

/** More than this is neither legible nor quick to lay out. */
const mostNodes = 60;
const mostEdges = 120;

const letterWidth = 7.2;
const nodeHeight = 44;

export interface Point {
  x: number;
  y: number;
}

export interface PlacedNode extends Point {
  entity: Entity;
  label: string;
  caption: string;
  width: number;
  height: number;
}

export interface PlacedEdge extends Point {
  edge: Edge;
  label: string;
  width: number;
  points: Point[];
}

export interface Drawing {
  width: number;
  height: number;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

/** Keeps hosts and what is hostile first, and one edge for each pair. */
function essentials(graph: Graph): Graph {
  const weight = (node: Entity) => Number(node.kind === "host") * 2 + Number(node.hostile);
  const kept = new Set([...graph.nodes].sort((a, b) => weight(b) - weight(a)).slice(0, mostNodes));
  const ids = new Set([...kept].map((node) => node.id));
  const pairs = new Map<string, Edge[]>();
  for (const edge of graph.edges) {
    if (edge.from !== edge.to && ids.has(edge.from) && ids.has(edge.to)) {
      const pair = JSON.stringify([edge.from, edge.to]);
      pairs.set(pair, [...(pairs.get(pair) ?? []), edge]);
    }
  }
  const edges = [...pairs.values()].slice(0, mostEdges).flatMap((parallel) => {
    const label = distinct(parallel.map((edge) => edge.label)).join(", ");
    return parallel.slice(0, 1).map((first) => ({ ...first, label }));
  });
  return { nodes: graph.nodes.filter((node) => kept.has(node)), edges };
}

function draw(graph: Graph, direction: "LR" | "TB"): Drawing {
  const layered = new Layered();
  const size = {
    rankdir: direction,
    nodesep: 16,
    edgesep: 12,
    ranksep: 36,
    marginx: 8,
    marginy: 8,
    width: 0,
    height: 0,
  };
  layered.setGraph(size);
  const severalHosts = distinct(graph.nodes.flatMap((node) => node.host || [])).length > 1;
  // Ids come from logs, and dagre keeps them as the keys of plain objects.
  const names = new Map(graph.nodes.map((entity, at) => [entity.id, `n${at}`]));
  const nameOf = (id: string) => names.get(id) ?? "";

  const nodes = graph.nodes.map((entity) => {
    const label = shorten(entity.label, 26);
    const isPlaced = severalHosts && entity.host && entity.kind !== "host";
    const caption = shorten(isPlaced ? `${entity.kind} on ${entity.host}` : entity.kind, 30);
    const width = Math.max(label.length, caption.length * 0.82) * letterWidth + 52;
    const node = { entity, label, caption, width, height: nodeHeight, x: 0, y: 0 };
    layered.setNode(nameOf(entity.id), node);
    return node;
  });
  const edges = graph.edges.map((edge) => {
    const label = shorten(edge.label, 26);
    const width = label.length * letterWidth * 0.85 + (edge.step ? 32 : 10);
    const placed = { edge, label, width, height: 20, labelpos: "c", points: [], x: 0, y: 0 };
    layered.setEdge(nameOf(edge.from), nameOf(edge.to), placed);
    return placed;
  });
  layout(layered); // fills in the positions of the objects that it was given
  return { width: size.width, height: size.height, nodes, edges };
}

/** Draws from left to right, unless from top to bottom fits the width far better. */
export function place(graph: Graph, width: number): Drawing {
  const shown = essentials(graph);
  const across = draw(shown, "LR");
  if (across.width <= width * 1.15) {
    return across;
  }
  const down = draw(shown, "TB");
  return down.width < across.width ? down : across;
}

/** An SVG path through the points, with its corners rounded. */
export function curve(points: Point[]): string {
  return points
    .map((point, at) => {
      const next = points[at + 1];
      if (at === 0 || !next) {
        return `${at === 0 ? "M" : "L"}${point.x},${point.y}`;
      }
      const isLast = at === points.length - 2;
      const [x, y] = isLast ? [next.x, next.y] : [(point.x + next.x) / 2, (point.y + next.y) / 2];
      return `Q${point.x},${point.y} ${x},${y}`;
    })
    .join("");
}
