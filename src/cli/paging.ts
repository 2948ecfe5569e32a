import { MOST_ROWS } from '../tools/arguments.js';
import type { Pagination } from '../tools/budget.js';
import type { Answer } from '../tools/tool.js';
import type { Session } from './session.js';

/** A paged tool's answer with the rows of all its pages, up to `limit`: a terminal has no context to spare. */
export async function allPages<Shape>(
  session: Session,
  tool: string,
  rowsKey: string & keyof Shape,
  { limit = Infinity, ...args }: Answer & { limit?: number },
): Promise<Shape & { total: number }> {
  const rows: unknown[] = [];
  for (;;) {
    const request = { ...args, offset: rows.length, limit: Math.min(MOST_ROWS, limit - rows.length) };
    const { pagination, ...page } = await session.call<{ pagination?: Pagination }>(tool, request);
    rows.push(...(page[rowsKey] as unknown[]));
    if (pagination?.hasMore && rows.length < limit) continue;
    return { ...page, [rowsKey]: rows, ...('returned' in page && { returned: rows.length }) } as Shape & {
      total: number;
    };
  }
}
