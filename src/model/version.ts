import manifest from '../../package.json' with { type: 'json' };

export const PRODUCT = { name: manifest.name, version: manifest.version };

/** The build replaces the variable with a hash of the source. */
export const BUILD_ID = process.env.ONTOVAULT_BUILD ?? manifest.version;
