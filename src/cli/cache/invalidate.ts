import { Command } from 'commander';
import { counted } from '../format.ts';
import { withServices } from '../services.ts';
import { examples } from '../usage.ts';
import { type ReportOptions, report } from './report.ts';
import { parseShopIds } from './shop-ids.ts';

interface InvalidateOptions extends ReportOptions {
  readonly all?: true;
}

export function invalidateCommand(): Command {
  return new Command('invalidate')
    .description('make every instance see a change that was made directly in SQL')
    .argument('[ids...]', 'the ids of the shops that changed, or whose vouchers did')
    .option('--all', 'every shop, type, voucher and list')
    .addHelpText('after', examples('cache invalidate 7 8', 'cache invalidate --all'))
    .action(async (texts: string[], options: InvalidateOptions) => {
      if (texts.length > 0 === Boolean(options.all)) {
        throw new Error('Say which shops to invalidate: give ids, or --all.');
      }
      if (options.all) {
        await withServices(({ catalog }) => catalog.invalidateAll());
        report(options, { invalidated: 'all' }, () => 'Invalidated the whole catalog.');
      } else {
        const ids = await parseShopIds(texts);
        await withServices(({ catalog }) => catalog.invalidateShops(ids));
        const words = `Invalidated ${counted(ids.length, 'shop')}, with vouchers, lists and counts.`;
        report(options, { invalidated: ids.map(String) }, () => words);
      }
    });
}
