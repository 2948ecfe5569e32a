/** Input past one of these is refused. docs/vault-format.md lists them for users. */
export const LIMITS = {
  noteBytes: 5 * 1024 * 1024,
  frontmatterBytes: 256 * 1024,
  yamlAliases: 100,
  filterBytes: 4096,
  filterDepth: 64,
} as const;
