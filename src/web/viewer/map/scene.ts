// What the map shows just now: which nodes and links, how large, and in which colours.
import type { Item, Link, Model } from '../data/model.js';
import { type Spotlight, type SpotlightLink, untoned } from '../data/spotlight.js';
import type { Group, Layout, Point } from './layout.js';
import type { Palette } from './palette.js';

export interface Subject {
  readonly model: Model;
  readonly layout: Layout;
  readonly palette: Palette;
  readonly selected?: Item;
  readonly spotlight?: Spotlight;
}

export interface SceneNode extends Point {
  readonly item: Item;
  readonly group: Group;
  readonly size: number;
  readonly color: string;
  readonly isDimmed: boolean;
}

export interface SceneLink {
  readonly from: string;
  readonly to: string;
  readonly type: 'line' | 'arrow';
  readonly size: number;
  readonly color: string;
}

export interface Scene extends Subject {
  /** The most important first, which is the order in which they get labels. */
  readonly nodes: readonly SceneNode[];
  readonly links: readonly SceneLink[];
  /** The groups that are drawn as one disc, each with how many of its nodes are in the spotlight. */
  readonly closed: ReadonlyMap<Group, number>;
  /** The groups that hold something in the spotlight, or all of them if there is none. */
  readonly lit: ReadonlySet<Group>;
}

const SIZES: Record<string, number> = { project: 15, domain: 11, capability: 7, element: 4.2 };
const OTHER_SIZE = 5.5;
/** Up to this many, nodes in the spotlight are drawn even where their domain is closed. */
const MOST_SINGLED_OUT = 60;
/** Past this many nodes in view, relations other than containment wait for a selection. */
const MOST_WITH_ALL_LINKS = 400;

export function sizeOf(kind = ''): number {
  return (Object.hasOwn(SIZES, kind) && SIZES[kind]) || OTHER_SIZE;
}

/** A domain comes with all that is in it. Of two links between the same nodes, the one that says more is kept. */
export function neighbourhoodOf(item: Item, { places }: Layout): Spotlight {
  const group = places.get(item)?.group;
  const members = group?.domain === item ? group.members : [];
  const ends = item.links.flatMap(({ from, to }) => [from, to]);
  return {
    nodes: untoned([item, ...ends, ...members].map(({ slug }) => slug)),
    links: item.links
      .filter(({ contains }) => !contains)
      .map(({ from, to }) => ({ from: from.slug, to: to.slug })),
  };
}

function ordinaryLinks({ palette, spotlight, selected }: Subject, nodes: readonly SceneNode[]): SceneLink[] {
  const shown = new Map(nodes.map((node) => [node.item, node]));
  const isFar = ({ from, to }: Pick<Link, 'from' | 'to'>): boolean => from.domain !== to.domain;
  const containment = (from: Item, to: Item): SceneLink[] => {
    const [start, end] = [shown.get(from), shown.get(to)];
    if (!start || !end) return [];
    const strength = start.isDimmed || end.isDimmed ? 0.14 : isFar({ from, to }) && !spotlight ? 0.2 : 0.45;
    if (strength < 0.2 && isFar({ from, to })) return [];
    return [
      { from: from.slug, to: to.slug, type: 'line', size: 2, color: palette.faded(palette.of(to), strength) },
    ];
  };
  const relation = (link: Link): SceneLink => {
    const color = palette.faded(palette.muted, isFar(link) ? 0.17 : 0.34);
    return { from: link.from.slug, to: link.to.slug, type: 'line', size: 1.7, color };
  };
  const hasRelations = !spotlight && nodes.length <= MOST_WITH_ALL_LINKS;
  const relations = hasRelations
    ? nodes.flatMap(({ item }) =>
        item.links.filter(({ from, to, contains }) => from === item && !contains && shown.has(to)),
      )
    : [];
  const ofSelected = selected?.links.filter(({ contains }) => contains) ?? [];
  return [
    ...relations.map(relation),
    ...nodes.flatMap(({ item }) => (item.parent ? containment(item.parent, item) : [])),
    ...ofSelected.flatMap(({ from, to }) => containment(from, to)),
  ];
}

function litLink({ from, to, tone }: SpotlightLink, palette: Palette, count: number): SceneLink {
  const color = tone ? palette.of(undefined, tone) : palette.faded(palette.text, count > 30 ? 0.3 : 0.62);
  return { from, to, type: 'arrow', size: count > 30 ? 2.2 : 3, color };
}

export function sceneOf(subject: Subject, open: ReadonlySet<Group>): Scene {
  const { layout, palette, spotlight, selected } = subject;
  const isLit = ({ slug }: Item): boolean => spotlight?.nodes.has(slug) ?? false;
  const singlesOut = (spotlight?.nodes.size ?? 0) <= MOST_SINGLED_OUT;
  const closed = new Map<Group, number>();
  const lit = new Set<Group>();
  const nodes: SceneNode[] = [];
  for (const group of layout.groups) {
    const inLight = group.members.filter(isLit);
    if (!spotlight || inLight.length > 0) lit.add(group);
    const shown = open.has(group) ? group.members : inLight.filter((item) => singlesOut || item === selected);
    if (shown.length === 0) closed.set(group, inLight.length);
    for (const item of shown) {
      const { x, y } = layout.places.get(item) ?? group;
      const isDimmed = spotlight !== undefined && !isLit(item) && item !== selected;
      const colour = palette.of(item, spotlight?.nodes.get(item.slug));
      const color = isDimmed ? palette.faded(colour, 0.2) : colour;
      nodes.push({ item, group, x, y, size: sizeOf(item.kind), color, isDimmed });
    }
  }
  const weightOf = ({ item, size, isDimmed }: SceneNode): number =>
    item === selected ? Infinity : (isDimmed ? 0 : 1e6) + size * 1000 + Math.min(999, item.links.length);
  nodes.sort((a, b) => weightOf(b) - weightOf(a));
  const slugs = new Set(nodes.map(({ item }) => item.slug));
  const drawn = spotlight?.links?.filter(({ from, to }) => slugs.has(from) && slugs.has(to)) ?? [];
  const links = [
    ...ordinaryLinks(subject, nodes),
    ...drawn.map((link) => litLink(link, palette, drawn.length)),
  ];
  return { ...subject, nodes, links, closed, lit };
}
