import { appendFile, writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { Argument, Command } from 'commander';
import { examples } from '../usage.ts';
import { type DrillName, drills } from './drills.ts';

export function drillCommand(): Command {
  return new Command('drill')
    .summary('watch a cache fail, and then the defence at work')
    .description(
      'Run the same load without a defence and with it, and chart both. ' +
        'A drill starts servers of its own, and never touches your data.',
    )
    .addArgument(new Argument('<name>', 'the failure to show').choices(Object.keys(drills)))
    .option('--html <file>', 'also write the charts as a page')
    .addHelpText('after', examples('drill breakdown', 'drill stale-set --html stale-set.html'))
    .action(async (name: DrillName, { html }: { html?: string }) => {
      const { runDrill } = await import('./run.ts');
      const { drawInTerminal } = await import('./terminal.ts');
      const { drawAsPage } = await import('./page.ts');
      const drill = drills[name];

      // Appending nothing finds a bad path now, and leaves an earlier page as it is.
      if (html !== undefined) await appendFile(html, '').catch(cannotWrite);
      console.log(`${drill.title}\n\n${drill.story}\n\nThe defence:\n${drill.remedy}\n`);
      const outcomes = await runDrill(drill);
      console.log(drawInTerminal(outcomes));
      if (html === undefined) return;
      await writeFile(html, drawAsPage(drill, outcomes));
      console.log(`Wrote ${html}.`);
    });
}

function cannotWrite({ path, errno = 0, message }: NodeJS.ErrnoException): never {
  const [, reason = message] = getSystemErrorMap().get(errno) ?? [];
  throw new Error(`--html cannot write "${path}": ${reason}.`);
}
