/** The first word that is neither a global option nor the value of one. It decides only what is loaded. */
export function commandNameIn([first = '', ...rest]: readonly string[]): string {
  if (/^--(?:vault|repo)$/.test(first)) return commandNameIn(rest.slice(1));
  return /^--(?:json$|read-only$|vault=|repo=)/.test(first) ? commandNameIn(rest) : first;
}
