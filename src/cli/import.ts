import { Command, InvalidArgumentError, Option } from 'commander';
import {
  decimalMarks,
  type Field,
  fields,
  importFormats,
  pointOrders,
} from '../transfer/choices.ts';
import type { FileImportOptions, Step } from '../transfer/index.ts';
import { type ProgressBar, progressBar } from './progress.ts';
import { withServices } from './services.ts';
import { stopSignal } from './signals.ts';
import { examples, wholeNumber } from './usage.ts';

type Flags = FileImportOptions & { hmdp?: string };

const STEP_LABELS: Record<Step, string> = {
  reading: 'Reading',
  waiting: 'Waiting for another import',
  merging: 'Merging',
  writing: 'Writing',
};

export function importCommand(): Command {
  const forFiles = [
    new Option('--format <format>', 'if the extension does not tell').choices(importFormats),
    new Option('--sheet <name>', "a workbook's sheet, by name or number (default: the first)"),
    new Option('--records <path>', 'where a JSON document has its records, such as data.shops'),
    new Option('--encoding <name>', 'such as latin1, gbk or utf-16 (default: utf-8)'),
    new Option('--map <field=column>', 'the column for a field, or none; repeatable').argParser(
      (text, map: Flags['map']) => {
        const [field, column] = fieldAndValue(text);
        if (map?.[field] !== undefined) throw new InvalidArgumentError(`${field} is mapped twice.`);
        return { ...map, [field]: column };
      },
    ),
    new Option('--unknown <field=value>', 'a value that means "not known"; repeatable').argParser(
      (text, unknown: Flags['unknown']) => {
        const [field, value] = fieldAndValue(text);
        return { ...unknown, [field]: [...(unknown?.[field] ?? []), value] };
      },
    ),
    new Option('--keep <column>', 'store a column among the attributes; repeatable').argParser(
      (column, keep: Flags['keep']) => [...(keep ?? []), column.trim()],
    ),
    new Option('--skip-closed', 'add no business that is marked as closed for good (default)'),
    new Option('--keep-closed', 'add those too, as always closed').conflicts('skipClosed'),
    new Option('--decimal <mark>', 'the decimal mark in prices and counts')
      .choices(decimalMarks)
      .argParser(decimalMark),
    new Option('--point-order <order>', 'for two coordinates in one column').choices(pointOrders),
    new Option('--score-out-of <n>', "the top of the file's scale (default: 5)").argParser(
      wholeNumber(1, 1000),
    ),
  ];
  const command = new Command('import')
    .description('add and update shops from CSV, TSV, Excel, JSON, GeoJSON or hm-dianping')
    .argument('[file]', 'the file, or - for standard input')
    .option('--hmdp <url>', 'copy a hm-dianping database instead of a file');
  for (const option of forFiles) command.addOption(option.conflicts('hmdp'));
  return command
    .option('--id-prefix <text>', "put before each id, to keep this source's apart from others'")
    .option('--allow-replace', 'let a record give a stored shop another name and another place')
    .option('--skip-invalid', 'import the good records, and write the others to a file')
    .option('--rejects <file>', 'that file (default: NAME.rejects.csv or .jsonl, here)')
    .option('--dry-run', 'report what would happen, and change nothing')
    .addHelpText('after', `\nFields: ${fields.join(', ')}`)
    .addHelpText(
      'after',
      examples(
        'import shops.csv',
        "import shops.csv --encoding latin1 --map 'name=Trade Name' --skip-invalid",
        'import --hmdp mysql://root:secret@127.0.0.1:3306/hmdp',
      ),
    )
    .action(run);
}

async function run(file: string | undefined, { hmdp, ...flags }: Flags): Promise<void> {
  if ((file === undefined) === (hmdp === undefined)) {
    throw new Error('Name either a file to import, or a database with --hmdp.');
  }
  if (flags.rejects && !flags.skipInvalid) throw new Error('--rejects needs --skip-invalid.');
  const { describeSummary, importFile, importHmdp } = await import('../transfer/index.ts');

  await withServices(async (services) => {
    let shown: { step: Step; bar: ProgressBar } | undefined;
    const hideBar = (): void => {
      shown?.bar.stop();
      shown = undefined;
    };
    const options: FileImportOptions = {
      ...flags,
      signal: stopSignal(),
      onProgress(step, done): void {
        if (shown?.step !== step) hideBar();
        shown ??= { step, bar: progressBar(STEP_LABELS[step], 1) };
        shown.bar.update(done);
      },
      onMapping(description): void {
        hideBar();
        console.log(description);
      },
    };
    const job =
      file === undefined
        ? importHmdp(services, hmdp as string, options)
        : importFile(services, file === '-' ? process.stdin : file, options);
    console.log(describeSummary(await job.finally(hideBar), flags.dryRun ?? false));
  });
}

function fieldAndValue(text: string): [Field, string] {
  const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  const field = fields.find((each) => each.toLowerCase() === name.trim().toLowerCase());
  if (field) return [field, value.trim()];
  throw new InvalidArgumentError(`Expected a field, then =. The fields are ${fields.join(', ')}.`);
}

function decimalMark(text: string): string {
  const mark = { '.': 'point', dot: 'point', ',': 'comma' }[text] ?? text;
  if (decimalMarks.some((each) => each === mark)) return mark;
  throw new InvalidArgumentError(`Expected ${decimalMarks.join(' or ')}.`);
}
