import { useId, useMemo, useState } from "preact/hooks";
import { curve, type PlacedEdge, type PlacedNode, place } from "../layout";
import type { Graph } from "../model";
import { Jump } from "./parts";
import type { StepId } from "./steps";

/** The width of the page's column, and how far a drawing may shrink before it scrolls instead. */
const columnWidth = 900;
const smallestScale = 0.7;

/** Outlines on a 16 by 16 grid. */
const icons = new Map([
  ["host", "M2 3h12v8H2zM6 14h4M8 11v3"],
  ["account", "M8 2.5a2.7 2.7 0 1 0 .01 0zM2.5 14c.6-5 10.4-5 11 0"],
  ["process", "M2 3h12v10H2zM4.5 6l2.5 2-2.5 2M8.5 10h3"],
  ["file", "M3.5 2h6l3 3v9h-9zM9.5 2v3h3"],
  ["task", "M8 2a6 6 0 1 0 .01 0zM8 5v3l2 2"],
  ["service", "M8 1.5l5.6 3.2v6.6L8 14.5l-5.6-3.2V4.7zM8 6a2 2 0 1 0 .01 0z"],
  ["session", "M8 2.5h5v11H8M2 8h7M6.5 5.5L9 8l-2.5 2.5"],
]);
const globe = "M8 2a6 6 0 1 0 .01 0zM2 8h12M8 2c-3.5 3-3.5 9 0 12M8 2c3.5 3 3.5 9 0 12";

/** Which entity led to which. An arrow's number leads to its step. */
export function AttackGraph({ graph, stepId }: { graph: Graph; stepId: StepId }) {
  const drawing = useMemo(() => place(graph, columnWidth), [graph]);
  const [pointedAt, pointAt] = useState<string>();
  const arrowhead = useId();
  const isDimmed = ({ edge }: PlacedEdge) =>
    pointedAt !== undefined && edge.from !== pointedAt && edge.to !== pointedAt;
  const leftOut = graph.nodes.length - drawing.nodes.length;
  return (
    <figure class="graph">
      <div class="canvas">
        <svg
          viewBox={`0 0 ${drawing.width} ${drawing.height}`}
          style={{ maxWidth: `${drawing.width}px`, "--least-width": `${drawing.width * smallestScale}px` }}
          aria-label="Attack graph"
        >
          <marker id={arrowhead} viewBox="0 0 8 8" refX="7.5" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {drawing.edges.map((placed, at) => (
            <path
              key={at}
              class={isDimmed(placed) ? "arrow dimmed" : "arrow"}
              d={curve(placed.points)}
              marker-end={`url(#${arrowhead})`}
            />
          ))}
          {drawing.edges.map((placed, at) => (
            <Verb key={at} placed={placed} stepId={stepId} dimmed={isDimmed(placed)} />
          ))}
          {drawing.nodes.map((node) => (
            <Node key={node.entity.id} node={node} pointAt={pointAt} />
          ))}
        </svg>
      </div>
      <figcaption class="hint">
        <span class="key hostile">In the intruder's hands</span>
        <span class="key">Involved</span>
        {leftOut > 0 && <span>{leftOut} more entities are in incidents.json.</span>}
      </figcaption>
    </figure>
  );
}

function Node({ node, pointAt }: { node: PlacedNode; pointAt(id?: string): void }) {
  const { entity, width, height } = node;
  return (
    <g
      class={entity.hostile ? "node hostile" : "node"}
      transform={`translate(${node.x - width / 2} ${node.y - height / 2})`}
      onPointerEnter={() => pointAt(entity.id)}
      onPointerLeave={() => pointAt()}
    >
      <title>{entity.label}</title>
      <rect width={width} height={height} rx="8" />
      <path transform="translate(12 14)" d={icons.get(entity.kind) ?? globe} />
      <text x="38" y="20">
        {node.label}
      </text>
      <text x="38" y="34" class="caption">
        {node.caption}
      </text>
    </g>
  );
}

function Verb({ placed, stepId, dimmed }: { placed: PlacedEdge; stepId: StepId; dimmed: boolean }) {
  const { edge, width } = placed;
  const label = (
    <g class={dimmed ? "verb dimmed" : "verb"} transform={`translate(${placed.x} ${placed.y})`}>
      <title>{edge.label}</title>
      <rect x={-width / 2} y="-10" width={width} height="20" rx="10" />
      <text y="4">
        {edge.step > 0 && <tspan class="position">{edge.step} </tspan>}
        {placed.label}
      </text>
    </g>
  );
  return edge.step > 0 ? <Jump to={stepId(edge.step)}>{label}</Jump> : label;
}
