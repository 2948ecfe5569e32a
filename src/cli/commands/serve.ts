import type { Command } from 'commander';
import type { Session } from '../session.js';

export function addServeCommand(program: Command, session: Session): void {
  program
    .command('serve')
    .description('serve the vault to an MCP client over standard input and output')
    .action(async () => {
      const vault = session.open(true);
      const { serveOverStdio } = await import('../../mcp/stdio.js');
      serveOverStdio(vault, (message) => session.warn(message));
      session.warn(
        `serving ${vault.roots.vault} over MCP on standard input and output${vault.readOnly ? ', read-only' : ''}`,
      );
    });
}
