/** Places boxes with Dagre. The same graph always gets the same picture. */

import { Graph, layout, type Point } from "@dagrejs/dagre";

export const BOX = { width: 184, height: 58 };

const LABEL = { width: 84, height: 22 };
const GAP = 40;
const WIDTH_TO_HEIGHT = 1.6;

export interface Link {
  id: string;
  source: string;
  target: string;
}

/** `boxes` holds their centres, and `routes` the points that a link passes through. */
export interface Picture {
  boxes: Map<string, Point>;
  routes: Map<string, { points: Point[]; label: Point }>;
}

/** Dagre would stack unconnected parts in one tall column, so each is drawn alone and they are put in columns. */
export function draw(ids: string[], links: Link[]): Picture {
  const parts = connectedParts(ids, links).map((part) => drawPart(part, links));
  const area = parts.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const tallest = Math.max(Math.sqrt(area / WIDTH_TO_HEIGHT), ...parts.map(({ height }) => height));
  const picture: Picture = { boxes: new Map(), routes: new Map() };
  let [left, top, right] = [0, 0, 0];
  for (const part of parts) {
    if (top + part.height / 2 > tallest) [left, top] = [right + GAP, 0];
    const moved = ({ x, y }: Point) => ({ x: x + left, y: y + top });
    part.boxes.forEach((centre, id) => picture.boxes.set(id, moved(centre)));
    part.routes.forEach(({ points, label }, id) =>
      picture.routes.set(id, { points: points.map(moved), label: moved(label) }),
    );
    top += part.height + GAP / 2;
    right = Math.max(right, left + part.width);
  }
  return picture;
}

function connectedParts(ids: string[], links: Link[]): string[][] {
  const unseen = new Set(ids.toSorted());
  const parts: string[][] = [];
  for (const first of unseen) {
    const part = new Set([first]);
    for (const id of part) {
      unseen.delete(id);
      for (const { source, target } of links)
        if (source === id || target === id) part.add(source).add(target);
    }
    parts.push([...part].sort());
  }
  return parts.sort((one, other) => other.length - one.length);
}

function drawPart(ids: string[], allLinks: Link[]) {
  const links = allLinks
    .filter(({ source }) => ids.includes(source))
    .sort((one, other) => one.id.localeCompare(other.id));
  const size = { rankdir: "LR", nodesep: 16, ranksep: 36, edgesep: 8, width: 0, height: 0 } as const;
  const graph = new Graph({ multigraph: true }).setGraph({ ...size });
  for (const id of ids) graph.setNode(id, { ...BOX });
  for (const { id, source, target } of links) graph.setEdge(source, target, { ...LABEL, labelpos: "c" }, id);
  layout(graph);

  const centreOf = (id: string) => graph.node(id) as Point;
  const routes = links.map(({ id, source, target }) => {
    const { points, ...label } = graph.edge(source, target, id) as Point & { points: Point[] };
    const [from, to] = [centreOf(source), centreOf(target)];
    const reach = (Math.sign(to.x - from.x) * BOX.width) / 2;
    const ends = [{ x: from.x + reach, y: from.y }, ...points.slice(1, -1), { x: to.x - reach, y: to.y }];
    return [id, { points: ends, label }] as const;
  });
  const { width, height } = graph.graph() as typeof size;
  return { width, height, boxes: new Map(ids.map((id) => [id, centreOf(id)])), routes: new Map(routes) };
}
