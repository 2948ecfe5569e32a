// How commands show and apply changes.
import { plural } from '../model/values.js';
import type { Answer } from '../tools/tool.js';
import { diffLines, warningLines } from './render.js';
import { type Line, type Session, styled } from './session.js';

export interface Change {
  readonly changed: boolean;
  readonly changeId?: string;
  readonly dryRun?: boolean;
  readonly wouldChange?: boolean;
  readonly blockedReasons?: readonly string[];
  readonly warnings?: readonly string[];
  readonly diff?: string;
  readonly fileCount?: number;
  readonly planId?: string;
}

export interface ChangeCommand<Shape> {
  readonly tool: string;
  readonly args: Answer;
  /** One line for when it is done. */
  readonly done: (answer: Shape) => string;
  /** What the preview says besides the diff. */
  readonly details?: (answer: Shape) => readonly Line[];
}

function previewLines<Shape>(answer: Shape & Change, { details }: ChangeCommand<Shape>): Line[] {
  return [
    ...(answer.diff ? diffLines(answer.diff) : []),
    ...(details?.(answer) ?? []),
    ...warningLines(answer.warnings),
    ...(answer.blockedReasons ?? []).map((reason) => [styled('red', 'blocked: '), reason]),
    ...(answer.wouldChange ? [] : ['Nothing to change.']),
  ];
}

function doneLine<Shape>(answer: Shape & Change, { done }: ChangeCommand<Shape>): Line {
  return answer.changed
    ? [`${done(answer)} `, styled('dim', `(undo: ontovault undo ${answer.changeId})`)]
    : 'Nothing to change.';
}

/** For a command that only adds: it applies at once, unless its arguments say `dryRun`. */
export async function applyChange<Shape>(session: Session, command: ChangeCommand<Shape>): Promise<void> {
  const answer = await session.call<Shape & Change>(command.tool, command.args);
  session.show(answer, () =>
    answer.dryRun
      ? previewLines(answer, command)
      : [...warningLines(answer.warnings), doneLine(answer, command)],
  );
}

/** Whether to go on after a preview. If not, it has said why. */
export async function agreed(session: Session, yes: boolean | undefined, question: string): Promise<boolean> {
  if (yes || (session.isInteractive && (await session.confirm(question)))) return true;
  if (session.isInteractive) session.print('Nothing was changed.');
  else if (!session.options.json) session.print('This was a preview. Add --yes to apply it.');
  return false;
}

/** For a command that destroys: it shows the diff and asks. With `yes` it does not ask, and without a terminal it stops there. */
export async function confirmChange<Shape>(
  session: Session,
  yes: boolean | undefined,
  command: ChangeCommand<Shape>,
): Promise<void> {
  const { tool, args } = command;
  const preview = await session.call<Shape & Change>(tool, args);
  const isBlocked = (preview.blockedReasons ?? []).length > 0;
  const canApply = preview.wouldChange === true && !isBlocked;
  if (!session.options.json || !yes || !canApply) session.show(preview, () => previewLines(preview, command));
  if (isBlocked) session.exitCode = 1;
  if (!canApply || !(await agreed(session, yes, `Change ${plural(preview.fileCount ?? 0, 'file')}?`))) return;
  const answer = await session.call<Shape & Change>(tool, { ...args, confirm: true, planId: preview.planId });
  session.show(answer, () => [doneLine(answer, command)]);
}
