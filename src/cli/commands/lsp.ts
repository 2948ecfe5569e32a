import { type Command, Option } from 'commander';
import type { Session } from '../session.js';

export function addLspCommand(program: Command, session: Session): void {
  program
    .command('lsp')
    .description('serve the vault to an editor as a language server')
    .option('--stdio', 'over standard input and output, which is the only way')
    // VS Code's client adds this, and the protocol library reads it.
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => {
      const { stdin, stdout, env, cwd } = session.terminal;
      const { vault, repo } = session.options;
      const { serveLanguageOver } = await import('../../lsp/server.js');
      serveLanguageOver(stdin, stdout, { vault, repo, env, cwd });
    });
}
