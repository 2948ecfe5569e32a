import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { LIMITS } from '../model/limits.js';
import type { ToolSet } from '../tools/offers.js';
import type { Vault } from '../vault/vault.js';
import { createServer } from './server.js';

/** From the first message on: long enough for the handshake and the tool list to go first. */
const LOAD_DELAY_MS = 250;
/** The largest note, even if JSON has to escape every character of it. Past this the SDK ends the connection. */
const LARGEST_MESSAGE_BYTES = 7 * LIMITS.noteBytes;

/** Serves until standard input ends. Standard output carries the protocol and nothing else. */
export function serveOverStdio(vault: Vault, toolSet: ToolSet, warn: (message: string) => void): void {
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: LARGEST_MESSAGE_BYTES,
  });
  serveStdio(
    ({ era }) => {
      setTimeout(() => vault.preload(), LOAD_DELAY_MS).unref();
      return createServer(vault, era, toolSet);
    },
    { transport, onerror: (error) => warn(error.message) },
  );
}
