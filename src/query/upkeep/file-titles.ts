// Telling a title that names a file from one that names a concept.
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|swift|cs|c|cc|cpp|h|hpp|vue|svelte|s?css|sql|sh|json|ya?ml)$/i;
const PRODUCT_NAME = /^[A-Z][a-z\d]*\.js$/;
const BARE_PATH = /^(?:\.{0,2}\/|(?:src|lib|apps?|packages)\/|[\w.@-]+\/[\w.@-]+\/)\S*$/;

export function looksLikeFile(title: string): boolean {
  return (SOURCE_FILE.test(title) && !PRODUCT_NAME.test(title)) || BARE_PATH.test(title);
}
