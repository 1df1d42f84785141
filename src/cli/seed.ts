import { Command } from 'commander';
import { counted } from './format.ts';
import { withProgress } from './progress.ts';
import { withServices } from './services.ts';
import { stopSignal } from './signals.ts';
import { examples, wholeNumber } from './usage.ts';

export const maxSeededShops = 10_000_000;

export function seedCommand(): Command {
  return new Command('seed')
    .summary('add made-up shops')
    .description('Add made-up shops, with types and vouchers: the same ones for the same count.')
    .requiredOption('--shops <count>', 'how many to add', wholeNumber(1, maxSeededShops))
    .addHelpText('after', examples('seed --shops 20000'))
    .action(async (options: { shops: number }) => {
      const signal = stopSignal();
      const { firstId, shops, vouchers } = await withServices(({ catalog }) =>
        withProgress('Seeding', (onProgress) =>
          catalog.seed(options.shops, { onProgress, signal }),
        ),
      );
      const ids = `ids ${firstId} to ${firstId + shops - 1}`;
      console.log(`Added ${counted(shops, 'shop')} (${ids}) and ${counted(vouchers, 'voucher')}.`);
    });
}
