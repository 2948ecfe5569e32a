// The built server, driven by the official clients.
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export async function connect(
  root,
  { args = [], env = {}, clientOptions, sdk = { Client, StdioClientTransport } } = {},
) {
  const client = new sdk.Client({ name: 'test-agent', version: '1' }, clientOptions);
  const transport = new sdk.StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'serve', ...args],
    env: { OATLAS_VAULT: root, OATLAS_REPO_ROOT: root, ...env },
    stderr: 'ignore',
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, toolArgs = {}) =>
    (await client.callTool({ name, arguments: toolArgs })).structuredContent;
  return { client, call, pid: transport.pid };
}
