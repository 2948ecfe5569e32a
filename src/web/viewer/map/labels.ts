// Paints the labels, most important first, each where it covers no node and no other label.
import type { Item } from '../data/model.js';
import { clipped, type Frame, isInView } from './frame.js';
import type { Circle, Group } from './layout.js';
import type { Scene, SceneNode } from './scene.js';

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const CELL = 2;
const MOST_LABELS_TRIED = 300;
const WIDEST_LABEL = 150;

/** Which parts of the window are taken. */
class Room {
  private readonly columns: number;
  private readonly cells: Uint8Array;

  constructor(private readonly frame: Frame) {
    this.columns = Math.ceil(frame.width / CELL) + 1;
    this.cells = new Uint8Array(this.columns * (Math.ceil(frame.height / CELL) + 1));
  }

  isFree(box: Box): boolean {
    const { width, height } = this.frame;
    const isInside = box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
    return isInside && this.rowsOf(box).every((row) => !row.includes(1));
  }

  take(box: Box): void {
    for (const row of this.rowsOf(box)) row.fill(1);
  }

  private rowsOf({ x, y, width, height }: Box): Uint8Array[] {
    const cell = (pixels: number, most: number): number =>
      Math.round(Math.max(0, Math.min(most, pixels)) / CELL);
    const [left, right] = [cell(x, this.frame.width), cell(x + width, this.frame.width)];
    const [top, bottom] = [cell(y, this.frame.height), cell(y + height, this.frame.height)];
    return Array.from({ length: bottom - top }, (_, i) =>
      this.cells.subarray((top + i) * this.columns + left, (top + i) * this.columns + right),
    );
  }
}

/** The places beside a node, those that face away from its domain's centre first. */
function placesBeside({ x, y, r }: Circle, node: SceneNode, width: number, height: number): Box[] {
  const gap = r + 2;
  const [right, left] = [x + gap, x - gap - width].map((start) => ({ x: start, y: y - height / 2 }));
  const [above, below] = [y - gap - height, y + gap].map((start) => ({ x: x - width / 2, y: start }));
  const [dx, dy] = [node.x - node.group.x, node.y - node.group.y];
  const [outer, inner] = dx >= 0 ? [right, left] : [left, right];
  const [first, second] = dy > 0 ? [above, below] : [below, above];
  const shifted = [first, second].flatMap((place) =>
    [0.35, -0.35].map((shift) => place && { x: place.x + shift * width * Math.sign(dx || 1), y: place.y }),
  );
  return [first, outer, second, inner, ...shifted].flatMap((place) =>
    place ? { ...place, width, height } : [],
  );
}

function write(pen: CanvasRenderingContext2D, text: string, box: Box, colour: string, halo: string): void {
  Object.assign(pen, { fillStyle: colour, strokeStyle: halo, lineWidth: 3, lineJoin: 'round' });
  pen.strokeText(text, box.x + box.width / 2, box.y + box.height / 2);
  pen.fillText(text, box.x + box.width / 2, box.y + box.height / 2);
}

function pill(pen: CanvasRenderingContext2D, text: string, box: Box, colours: readonly string[]): void {
  const [fillStyle, strokeStyle, ink] = colours;
  pen.beginPath();
  pen.roundRect(box.x, box.y, box.width, box.height, box.height / 2);
  Object.assign(pen, { fillStyle, strokeStyle, lineWidth: 1 });
  pen.fill();
  pen.stroke();
  Object.assign(pen, { fillStyle: ink });
  pen.fillText(text, box.x + box.width / 2, box.y + box.height / 2 + 0.5);
}

/** An open domain's name sits on the top of its rim. */
function paintTitles(pen: CanvasRenderingContext2D, scene: Scene, frame: Frame, room: Room): Map<Group, Box> {
  const { palette, layout, closed, lit } = scene;
  const titles = new Map<Group, Box>();
  pen.font = `600 13px ${palette.font}`;
  for (const group of layout.groups) {
    const circle = { ...frame.project(group), r: group.r * frame.scale };
    if (closed.has(group) || !isInView(frame, circle) || (circle.r < 45 && layout.groups.length > 24))
      continue;
    const text = clipped(pen, group.title, Math.max(110, circle.r * 1.6));
    const width = pen.measureText(text).width + 20;
    const box = { x: circle.x - width / 2, y: circle.y - circle.r - 11, width, height: 22 };
    if (!room.isFree(box)) continue;
    const [colour, strength] = [palette.of(group.domain), lit.has(group) ? 1 : 0.4];
    const colours = [palette.faded(colour, 0.2 * strength), palette.faded(colour, 0.7 * strength)];
    pill(pen, text, box, [...colours, palette.faded(palette.text, strength)]);
    room.take(box);
    titles.set(group, box);
  }
  return titles;
}

/** A ring around the node, and its whole name. */
function paintEmphasis(
  pen: CanvasRenderingContext2D,
  { palette }: Scene,
  item: Item,
  { x, y, r }: Circle,
): Box {
  pen.beginPath();
  pen.arc(x, y, r + 3.5, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: palette.text, lineWidth: 2, font: `600 12.5px ${palette.font}` });
  pen.stroke();
  const text = clipped(pen, item.title, 2.4 * WIDEST_LABEL);
  const width = pen.measureText(text).width + 18;
  const box = { x: x - width / 2, y: y + r + 8, width, height: 22 };
  pill(pen, text, box, [palette.text, palette.text, palette.ground]);
  return box;
}

/** Returns where the domains' names are, since they can be clicked. */
export function paintLabels(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  frame: Frame,
  hovered?: string,
): Map<Group, Box> {
  const { palette, selected } = scene;
  const room = new Room(frame);
  Object.assign(pen, { textAlign: 'center', textBaseline: 'middle' });
  const titles = paintTitles(pen, scene, frame, room);
  const inView = scene.nodes
    .map((node) => ({ node, circle: { ...frame.project(node), r: node.size * frame.growth } }))
    .filter(({ circle }) => isInView(frame, circle));
  for (const { node, circle } of inView) {
    const { x, y, r } = circle;
    if (node.item === selected) room.take(paintEmphasis(pen, scene, node.item, circle));
    if (!node.isDimmed) room.take({ x: x - r, y: y - r, width: 2 * r, height: 2 * r });
  }
  const isNamed = ({ item, group }: SceneNode): boolean =>
    item === selected || (titles.has(group) && item.title === group.title);
  const unnamed = inView.filter(({ node }) => !node.isDimmed && !isNamed(node));
  for (const { node, circle } of unnamed.slice(0, MOST_LABELS_TRIED)) {
    const isMinor = node.item.kind === 'element' && !scene.spotlight;
    if (isMinor && frame.scale < 58) continue;
    const size = (isMinor ? 10.5 : 11.5) + (frame.scale > 75 ? 1 : 0);
    pen.font = `${isMinor ? 400 : 500} ${size}px ${palette.font}`;
    const text = clipped(pen, node.item.title, Math.max(WIDEST_LABEL, frame.scale * 2));
    const box = placesBeside(circle, node, pen.measureText(text).width + 6, size + 2).find((each) =>
      room.isFree(each),
    );
    if (!box) continue;
    room.take(box);
    write(pen, text, box, isMinor ? palette.muted : palette.text, palette.faded(palette.of(node.item), 0.08));
  }
  const under = inView.find(({ node }) => node.item.slug === hovered && node.item !== selected);
  if (under) paintEmphasis(pen, scene, under.node.item, under.circle);
  return titles;
}
