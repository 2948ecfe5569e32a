// The shared layers also import these from Node, for reading files, hashing and editing, which the viewer never does.

function unavailable(): never {
  throw new Error('This is not available in a browser.');
}

export { unavailable as hash, unavailable as isDeepStrictEqual, unavailable as isUtf8 };
