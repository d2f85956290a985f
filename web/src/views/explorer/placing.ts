import { forceCollide, forceSimulation, forceX, forceY } from "d3-force";

export interface Size {
  width: number;
  height: number;
}

export interface Circle {
  x: number;
  y: number;
  radius: number;
}

const SHARE_COVERED = 0.44;
const SMALLEST = 54;
const LARGEST = 150;
const GAP = 7;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const PULL = 0.08;
const PULL_OF_THE_FIRST = 1;
const TICKS = 300;

/** A circle for each size, with its area in proportion. They gather round the first, and stay in the room. */
export function place(sizes: number[], room: Size): Circle[] {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const areaOfOne = (SHARE_COVERED * room.width * room.height) / total;
  const circles = sizes.map((size, rank) => {
    const radius = Math.sqrt((size * areaOfOne) / Math.PI);
    const [out, angle] = [0.6 * Math.sqrt(rank / sizes.length), rank * GOLDEN_ANGLE];
    const start = { x: out * room.width * Math.cos(angle), y: out * room.height * Math.sin(angle) };
    return { ...start, radius: clamp(radius, SMALLEST, Math.min(LARGEST, room.width / 4)) };
  });
  const pull = (share: number) => (_: Circle, rank: number) => share * (rank ? PULL : PULL_OF_THE_FIRST);
  const simulation = forceSimulation(circles)
    .force("x", forceX<Circle>().strength(pull(Math.min(2, (room.height / room.width) ** 2))))
    .force("y", forceY<Circle>().strength(pull(1)))
    .force("apart", forceCollide<Circle>(({ radius }) => radius + GAP).iterations(4))
    .stop();
  for (let tick = 0; tick < TICKS; tick++) {
    simulation.tick();
    circles.forEach((circle) => keepInside(circle, room));
  }
  return circles.map(({ x, y, radius }) => ({ x: x + room.width / 2, y: y + room.height / 2, radius }));
}

function keepInside(circle: Circle, room: Size): void {
  const within = (length: number) => length / 2 - circle.radius - GAP;
  circle.x = clamp(circle.x, -within(room.width), within(room.width));
  circle.y = clamp(circle.y, -within(room.height), within(room.height));
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
