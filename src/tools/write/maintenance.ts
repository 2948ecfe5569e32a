import type { Slug } from '../../model/slug.js';
import type { Graph } from '../../graph/graph.js';
import { graphHash } from '../../graph/hash.js';
import type { Action } from '../../query/upkeep/actions.js';
import { UpkeepQueue } from '../../query/upkeep/queue.js';
import { bytesOf } from '../budget.js';
import type { Answer } from '../tool.js';

const MOST_ACTIONS = 3;

function pointer(action: Action | undefined): Answer | null {
  return action ? { id: action.id, kind: action.kind } : null;
}

/** The first page of the maintenance plan, with what the write touched first, as a function of the room there is for it. */
export function postWriteMaintenance(graph: Graph, touched: readonly Slug[]): (bytes: number) => Answer {
  const queue = graph.view(UpkeepQueue);
  const first: Action[] = [];
  for (const action of queue.actions(new Set(touched))) if (first.push(action) === MOST_ACTIONS) break;

  const planWith = (actions: readonly Action[]): Answer => ({
    operation: 'maintenance_plan',
    graphHash: graphHash(graph),
    summary: queue.summary,
    ...queue.buckets,
    limited: actions.length < queue.summary.totalActions,
    nextExecutableAction: pointer(actions.find(({ executable }) => executable)),
    nextReviewAction: pointer(actions.find(({ executable }) => !executable)),
    actions,
  });
  return (bytes) => {
    const actions = [...first];
    while (actions.length > 0 && bytesOf(planWith(actions)) > bytes) actions.pop();
    return planWith(actions);
  };
}
