const SLOTS = 2 ** 16;

/**
 * Remembers a value for the tokens that were met lately. It finds one where it stands in a text, because cutting
 * each token out and asking a Map was half the time of indexing. Of two tokens with one slot, the later stays.
 */
export class TokenCache<V> {
  private readonly tokens = Array.from({ length: SLOTS }, () => '');
  private readonly values = Array.from<V | undefined>({ length: SLOTS });

  constructor(
    private readonly compute: (token: string) => V,
    private readonly stillHolds: (value: V) => boolean,
  ) {}

  get(text: string, start: number, end: number): V {
    let hash = 0;
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1);
    const slot = hash >>> 16;
    const [token = '', known] = [this.tokens[slot], this.values[slot]];
    let isSame = token.length === end - start;
    for (let i = 0; isSame && i < token.length; i++)
      isSame = token.charCodeAt(i) === text.charCodeAt(start + i);
    if (isSame && known && this.stillHolds(known)) return known;
    return (this.values[slot] = this.compute((this.tokens[slot] = text.slice(start, end))));
  }
}
