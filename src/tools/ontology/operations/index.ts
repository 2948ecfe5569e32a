import { unknownValue } from '../../../model/nearest.js';
import type { Operation } from '../operation.js';
import { agentBrief, workspaceBrief } from './briefs.js';
import { health } from './health.js';
import { growthPlan, maintenancePlan, recommendRelations } from './maintenance.js';
import { components, cycles, topologicalOrder } from './structure.js';

/** Every operation but help and query_plan, which are about these. */
export const OPERATIONS: readonly Operation[] = [
  agentBrief,
  workspaceBrief,
  health,
  maintenancePlan,
  growthPlan,
  recommendRelations,

  components,
  cycles,
  topologicalOrder,
];

export function requireOperation(name: string, valueName = 'operation'): Operation {
  const found = OPERATIONS.find((operation) => operation.name === name);
  if (found) return found;
  throw unknownValue(
    valueName,
    name,
    OPERATIONS.map((operation) => operation.name),
  );
}
