/** Made-up records for the transfer benchmark: the same for the same number, in no useful order. */
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { stringify } from 'csv-stringify/sync';
import { realisticName } from './support/names.ts';

export const TYPES = ['Bakery', 'Bar', 'Cafe', 'Grocer', 'Noodles', 'Pizza', '火锅', 'Taquería'];
const WORDS = ['Golden', 'Corner', 'Río', 'Lucky', '老街', 'Harbour', 'Müller', 'Garden'];
const BATCH_SIZE = 2_000;

export interface BenchRecord {
  readonly externalId: string;
  readonly name: string;
  readonly type: string;
  readonly area: string;
  readonly address: string;
  readonly latitude: number;
  readonly longitude: number;
  readonly avgPrice: string;
  readonly sold: number;
  readonly commentCount: number;
  readonly score: number;
  readonly openHours: string;
}

function record(index: number): BenchRecord {
  const bytes = createHash('sha256').update(String(index)).digest();
  const draw = (slot: number, below: number): number => bytes.readUIntBE(3 * slot, 3) % below;
  const type = TYPES[draw(0, TYPES.length)] as string;
  return {
    externalId: `S-${index}`,
    name: realisticName(index),
    type,
    area: `District ${draw(2, 300)}`,
    address: `${1 + draw(3, 999)} ${WORDS[draw(4, WORDS.length)]} Street, Floor ${draw(3, 7)}`,
    latitude: (30_000_000 + draw(4, 1_000_000)) / 1e6,
    longitude: (120_000_000 + draw(5, 1_000_000)) / 1e6,
    avgPrice: `${draw(6, 300)}.50`,
    sold: draw(7, 20_000),
    commentCount: draw(8, 5_000),
    score: draw(9, 51) / 10,
    openHours: 'Mo-Sa 09:00-21:30',
  };
}

export function* batchesOf(size: number): Generator<BenchRecord[]> {
  for (let first = 0; first < size; first += BATCH_SIZE) {
    yield Array.from({ length: Math.min(BATCH_SIZE, size - first) }, (_, i) => record(first + i));
  }
}

export async function writeRecords(path: string, format: string, size: number): Promise<void> {
  const feature = ({ latitude, longitude, ...properties }: BenchRecord): string => {
    const geometry = { type: 'Point', coordinates: [longitude, latitude] };
    return JSON.stringify({ type: 'Feature', geometry, properties });
  };
  function* text(): Generator<string> {
    let isFirst = true;
    if (format === 'geojson') yield '{"type":"FeatureCollection","features":[\n';
    for (const batch of batchesOf(size)) {
      if (format === 'csv') yield stringify(batch, { header: isFirst });
      else if (format === 'jsonl') yield batch.map((each) => `${JSON.stringify(each)}\n`).join('');
      else yield (isFirst ? '' : ',\n') + batch.map(feature).join(',\n');
      isFirst = false;
    }
    if (format === 'geojson') yield '\n]}\n';
  }
  await writeFile(path, text());
}
