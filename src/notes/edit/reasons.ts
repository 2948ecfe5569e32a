// Editing `relation_notes`, the map from a target to the reason for relating to it.
import { VaultError } from '../../model/errors.js';
import { pathOfSlug } from '../../model/slug.js';
import { isRecord, ownField } from '../../model/values.js';
import { itemsOf } from '../names.js';
import type { Note } from '../note.js';
import { splice } from '../text.js';
import { cannotEdit, checkedEdit } from './checked.js';
import { pairOf, setFields, topMap } from './fields.js';
import { renderValue } from './render-yaml.js';

const KEY = 'relation_notes';

function reasonMap(note: Note): Record<string, unknown> {
  const value = note.fields[KEY];
  if (isRecord(value)) return value;
  if (itemsOf(value).length === 0) return {};
  throw new VaultError(
    'tool_error',
    `${KEY} in ${pathOfSlug(note.slug)} is not a map of target to reason. Mend it first.`,
  );
}

export function setReason(note: Note, key: string, reason: string): Note {
  return setFields(note, { [KEY]: { ...reasonMap(note), [key]: reason } });
}

/** A target has one reason for all relations to it, so a second reason joins the first. */
function joined(old: unknown, reason: string): string {
  if (typeof old !== 'string' || reason.includes(old)) return reason;
  return old.includes(reason) ? old : `${old}; ${reason}`;
}

export function addReasons(note: Note, reasons: readonly (readonly [key: string, reason: string])[]): Note {
  if (reasons.length === 0) return note;
  const map = new Map(Object.entries(reasonMap(note)));
  for (const [key, reason] of reasons) map.set(key, joined(map.get(key), reason));
  return setFields(note, { [KEY]: Object.fromEntries(map) });
}

export function removeReason(note: Note, key: string): Note {
  const rest = Object.entries(reasonMap(note)).filter(([each]) => each !== key);
  return setFields(note, { [KEY]: rest.length > 0 ? Object.fromEntries(rest) : null });
}

/** Moves a reason to another key, in place where that key is free. */
export function renameReason(note: Note, from: string, to: string): Note {
  const map = reasonMap(note);
  const reason = ownField(map, from);
  if (from === to || typeof reason !== 'string') return note;
  if (Object.hasOwn(map, to)) return removeReason(addReasons(note, [[to, reason]]), from);

  const value = pairOf(note, topMap(note, KEY), KEY)?.value;
  const key = value?.type === 'map' ? value.items.find((item) => item.key?.name === from)?.key : undefined;
  if (!key) throw cannotEdit(note, KEY);
  const text = renderValue(to, { inFlow: true, like: note.text.slice(key.start, key.end) });
  return checkedEdit(note, splice(note.text, [{ start: key.start, end: key.end, text }]), [KEY]);
}
