import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { saveCodeCaches } from '../util/codeCache';
import { cancelled, causeOf, errorCode, hasCode } from '../util/failure';
import { cacheCommand } from './cache';
import { runDoctor } from './doctor';
import { askBefore } from './licence';
import { modelsCommand } from './models';
import { runParse } from './parse';
import { doctorCommand, mcpCommand, parseCommand } from './parseArguments';
import { taskCommands } from './taskArguments';
import { Terminal } from './terminal';

const EXIT = { parsed: 0, failed: 1, wrongCall: 2, interrupted: 130 };

async function main(): Promise<number> {
  const terminal = new Terminal();
  const interrupt = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'])
    process.on(name, function stop() {
      interrupt.abort(cancelled());
      // A second signal ends the process. The libraries for locks and atomic writes would end it at the first one, if they
      // found no other listener in this turn of the event loop.
      setImmediate(() => process.off(name, stop));
    });
  // The work goes on when nobody reads the messages.
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    // A reader such as `head` has what it wanted.
    if (errorCode(error) === 'EPIPE') process.exit(EXIT.parsed);
    terminal.say(`pagefork: cannot write the output: ${causeOf(error)}`);
    process.exit(EXIT.failed);
  });

  let status = EXIT.parsed;
  const program = new Command('pagefork')
    .description('PDFs and images to Markdown, on this machine')
    .version(version)
    .hook('preAction', (_, command) => askBefore(command, terminal, interrupt.signal))
    .addCommand(
      parseCommand(async (call) => {
        if (!(await runParse(call, terminal, interrupt.signal))) status = EXIT.failed;
        else saveCodeCaches();
      }),
    )
    .addCommand(
      mcpCommand(async (options) => {
        const { serveMcp } = await import('../mcp/server');
        await serveMcp(options, interrupt.signal);
      }),
    )
    .addCommand(modelsCommand(terminal, interrupt.signal))
    .addCommand(cacheCommand(terminal))
    .addCommand(doctorCommand((options) => runDoctor(options, terminal, interrupt.signal)));
  for (const command of taskCommands(async (call) => {
    const { runTask } = await import('./task');
    if (!(await runTask(call, terminal, interrupt.signal))) status = EXIT.failed;
  }))
    program.addCommand(command);
  throwInsteadOfExiting(program);

  try {
    // Under Electron, commander would take the script's path for an argument.
    await program.parseAsync(process.argv, { from: 'node' });
    return status;
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.parsed : EXIT.wrongCall;
    terminal.say(`pagefork: ${causeOf(error)}`);
    if (hasCode(error, 'cancelled')) return EXIT.interrupted;
    return hasCode(error, 'usage') ? EXIT.wrongCall : EXIT.failed;
  }
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

void main().then((status) => (process.exitCode = status));
