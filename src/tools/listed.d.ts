// The build writes listed.js from the tools in index.ts.
import type { Listing } from './offers.js';

/** Every tool, in the order of the listing, with its vocabulary left open. */
export const LISTED: readonly Listing[];
export const CORE_NAMES: readonly string[];
