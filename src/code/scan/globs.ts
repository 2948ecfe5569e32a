import picomatch from 'picomatch';
import { normalizeSourcePath } from '../../graph/ownership.js';

/**
 * A test for paths that one of the globs matches, or that lie in a folder it matches. Parentheses stand for
 * themselves, and brackets do too where a folder has them, since `(group)` and `[id]` are route folders.
 */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const pattern = normalizeSourcePath(glob.trim()).replace(/[()|+@]/g, '\\$&');
    return pattern === '' ? ['**'] : [pattern, `${pattern}/**`];
  });
  const matches = picomatch(patterns, { dot: true, nonegate: true, windows: false });
  return (path) => matches(path.normalize());
}

/** As in .gitignore, a pattern without a slash matches at any depth. */
export function ignoreMatcher(patterns: readonly string[]): (path: string) => boolean {
  const given = patterns.map((pattern) => pattern.trim()).filter(Boolean);
  return globMatcher(given.map((pattern) => (/[/\\]./.test(pattern) ? pattern : `**/${pattern}`)));
}
