import { Command, Option } from 'commander';
import { type Format, formats } from '../transfer/choices.ts';
import { counted } from './format.ts';
import { progressBar } from './progress.ts';
import { withServices } from './services.ts';
import { stopSignal } from './signals.ts';
import { examples } from './usage.ts';

export function exportCommand(): Command {
  return new Command('export')
    .description('write every shop as CSV, TSV, GeoJSON or JSON Lines')
    .argument('<file>', 'the file, or - for standard output')
    .addOption(new Option('--format <format>', 'if the extension does not tell').choices(formats))
    .option('--bom', 'start with a byte order mark, by which Excel knows UTF-8')
    .addHelpText('after', examples('export shops.csv', 'export - --format jsonl'))
    .action(async (file: string, flags: { format?: Format; bom?: boolean }) => {
      const { exportShops } = await import('../transfer/index.ts');
      await withServices(async ({ database }) => {
        const toStdout = file === '-';
        // On standard output, a progress bar would be drawn over the exported text.
        const bar = toStdout && process.stdout.isTTY ? undefined : progressBar('Writing', 1);
        const { shops, leftBehind } = await exportShops(
          database,
          toStdout ? process.stdout : file,
          {
            ...flags,
            signal: stopSignal(),
            onProgress: (_step, done) => bar?.update(done),
          },
        ).finally(() => bar?.stop());
        const say = toStdout ? console.error : console.log;
        say(`Exported ${counted(shops, 'shop')}${toStdout ? '.' : ` to ${file}`}`);
        const { vouchers, emptyTypes } = leftBehind;
        const missing = [
          ...(vouchers > 0 ? [counted(vouchers, 'voucher')] : []),
          ...(emptyTypes > 0 ? [`${counted(emptyTypes, 'type')} without shops`] : []),
        ];
        if (missing.length > 0) {
          say(`Not exported: ${missing.join(' and ')}. For a backup, dump the database.`);
        }
      });
    });
}
