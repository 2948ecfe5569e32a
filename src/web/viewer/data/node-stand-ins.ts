// What the layers without I/O take from Node, for engine.ts. The build puts this file in the place of those modules.
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

export { posix } from 'pathe';

export function unescape(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The only module that they require is the native Markdown parser, and remark gives the same tree. */
export function createRequire(): () => object {
  const parser = unified().use(remarkParse).use(remarkGfm);
  return () => ({ markdownToMdast: (markdown: string) => parser.parse(markdown) });
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}
