import type { JSX } from 'preact';
import { go, route } from '../data/route.js';
import { untoned, useSpotlight } from '../data/spotlight.js';
import { useTool } from '../data/use-loaded.js';
import { counted, relationLabel } from '../data/words.js';
import { Await, Hint, Section } from '../parts/blocks.js';
import { NoteLink } from '../parts/note-link.js';
import { Picker } from '../parts/picker.js';

const MOST_HOPS = 20;

interface Found {
  readonly found: boolean;
  readonly reason?: string;
  readonly hops?: readonly string[];
  readonly edges?: readonly { from: string; to: string; via: string; rationale?: string }[];
}

function Steps({ hops = [], edges = [] }: Found): JSX.Element {
  return (
    <Section title={counted(edges.length, 'step')}>
      <ol class="steps">
        {hops.map((slug, place) => {
          const edge = edges[place];
          return (
            <li key={slug}>
              <NoteLink slug={slug} />
              {edge && (
                <p class="detail">
                  <strong>{relationLabel(edge.via, edge.from === slug ? 'outgoing' : 'incoming')}</strong>
                  {edge.rationale && ` · ${edge.rationale}`}
                </p>
              )}
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

export function PathPanel(): JSX.Element {
  const { from, to } = route.value;
  const path = useTool<Found>('find_path', from && to ? { from, to, maxHops: MOST_HOPS } : undefined);
  useSpotlight(path.value, ({ hops, edges }) => hops && { nodes: untoned(hops), links: edges });
  const whyNot = (reason = ''): string =>
    reason.includes('maxHops') ? `No chain of up to ${MOST_HOPS} relations joins them.` : reason;
  return (
    <>
      <div class="fields">
        <Picker label="From" placeholder="A concept" value={from} onPick={(slug) => go({ from: slug })} />
        <Picker label="To" placeholder="Another concept" value={to} onPick={(slug) => go({ to: slug })} />
      </div>
      {!(from && to) && <Hint>Name two concepts to see the shortest chain of relations between them.</Hint>}
      <Await loaded={path}>
        {(found) => (found.found ? <Steps {...found} /> : <Hint>{whyNot(found.reason)}</Hint>)}
      </Await>
    </>
  );
}
