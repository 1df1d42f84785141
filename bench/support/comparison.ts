/** Interleaved rounds of several contenders, and the resulting table and targets. */
import { type Busyness, isLoadLimited } from './load-limit.ts';
import { cpuMicros, memoryMb } from './processes.ts';
import { percent, print, progress, rounded, type Target, table } from './report.ts';
import { cores, type Stores } from './rig.ts';
import { interleave, median } from './statistics.ts';

export interface Contender {
  readonly name: string;
  readonly stores: Stores;
  readonly pids: readonly number[];
}

/** What a contender got done in one round. */
export interface Throughput {
  readonly count: number;
  readonly seconds: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
}

export interface Sample extends Busyness {
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
  readonly cpuMicrosEach: number;
  readonly sqlReadsEach: number;
  /** Of its largest process. */
  readonly memoryMb: number;
}

export async function observe(
  { stores, pids }: Contender,
  work: () => Promise<Throughput>,
): Promise<Sample> {
  const cpu = (): number => pids.reduce((sum, pid) => sum + cpuMicros(pid), 0);
  // The load comes from this process, or from a child of it.
  const loadCpu = (): number => cpuMicros(process.pid, { withChildren: true });
  const readsBefore = await stores.sqlReads();
  const [cpuBefore, loadCpuBefore] = [cpu(), loadCpu()];
  const { count, seconds, p50Ms, p99Ms } = await work();
  const usedMicros = cpu() - cpuBefore;
  return {
    perSecond: count / seconds,
    p50Ms,
    p99Ms,
    cpuMicrosEach: usedMicros / count,
    busy: usedMicros / 1e6 / seconds / Math.min(pids.length, cores.servers.length),
    loadBusy: (loadCpu() - loadCpuBefore) / 1e6 / seconds,
    sqlReadsEach: ((await stores.sqlReads()) - readsBefore) / count,
    memoryMb: Math.max(...pids.map((pid) => memoryMb(pid).now)),
  };
}

export class Comparison {
  readonly #samples: ReadonlyMap<Contender, readonly Sample[]>;

  private constructor(samples: ReadonlyMap<Contender, readonly Sample[]>) {
    this.#samples = samples;
  }

  /**
   * `prepare` gives the work of one round, and is not measured itself. The first `warmUps` rounds
   * warm caches and compilers, and are not counted.
   */
  static async of<C extends Contender>(
    contenders: readonly C[],
    rounds: number,
    prepare: (contender: C, round: number) => Promise<() => Promise<Throughput>>,
    warmUps = 1,
  ): Promise<Comparison> {
    const samples = await interleave(contenders, warmUps + rounds, async (contender, round) => {
      const sample = await observe(contender, await prepare(contender, round));
      const when = round < warmUps ? 'warm-up' : `round ${round - warmUps + 1}`;
      progress(`${when}, ${contender.name}: ${rounded(sample.perSecond)} a second`);
      return sample;
    });
    return new Comparison(
      new Map(contenders.map((one, at) => [one, samples[at]?.slice(warmUps) ?? []])),
    );
  }

  median(contender: Contender, figure: keyof Sample): number {
    return median(this.#series(contender, figure));
  }

  rates(contenders: readonly Contender[]): { name: string; perSecond: number }[] {
    return contenders.map((one) => ({ name: one.name, perSecond: this.median(one, 'perSecond') }));
  }

  /** `unit` is what was counted, in the singular. */
  print(unit: string, latencyUnit: 'ms' | 'µs' = 'ms'): void {
    const latencyScale = latencyUnit === 'ms' ? 1 : 1_000;
    const head = [
      '',
      'a second',
      `p50 ${latencyUnit}`,
      `p99 ${latencyUnit}`,
      `CPU µs a ${unit}`,
      'core in use',
      'SQL reads per 1,000',
      'memory MB',
    ];
    const rows = [...this.#samples.keys()].map((contender) => [
      contender.name,
      rounded(this.median(contender, 'perSecond')),
      rounded(this.median(contender, 'p50Ms') * latencyScale),
      rounded(this.median(contender, 'p99Ms') * latencyScale),
      rounded(this.median(contender, 'cpuMicrosEach')),
      percent(this.median(contender, 'busy')),
      rounded(this.median(contender, 'sqlReadsEach') * 1_000),
      rounded(this.median(contender, 'memoryMb')),
    ]);
    print(table(head, rows));

    for (const contender of this.#samples.keys()) {
      const busy = this.median(contender, 'busy');
      const loadBusy = this.median(contender, 'loadBusy');
      if (!isLoadLimited({ busy, loadBusy })) continue;
      print(
        `**Warning: the load tool was the limit for ${contender.name}**, which used ` +
          `${percent(busy)} of its core, and the tool ${percent(loadBusy)}. Compare CPU times instead.`,
      );
    }
  }

  /** Judged by the ratio of median rates. The range and the ratio by CPU show how noisy that is. */
  speedTarget(workload: string, ours: Contender, peer: Contender, wanted: number): Target {
    const ratio = this.median(ours, 'perSecond') / this.median(peer, 'perSecond');
    const byCpu = this.median(peer, 'cpuMicrosEach') / this.median(ours, 'cpuMicrosEach');
    const peerRates = this.#series(peer, 'perSecond');
    const ratios = this.#series(ours, 'perSecond').map((rate, at) => rate / (peerRates[at] ?? 0));
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    return {
      name: `${workload}: ${ours.name} against ${peer.name}`,
      measured: `${ratio.toFixed(2)} (rounds ${range}; by CPU ${byCpu.toFixed(2)})`,
      wanted: `${wanted} or more`,
      met: ratio >= wanted,
    };
  }

  sqlReadsTarget(workload: string, ours: Contender, wanted: number): Target {
    const reads = 1_000 * this.median(ours, 'sqlReadsEach');
    return {
      name: `${workload}: SQL reads per 1,000 requests`,
      measured: rounded(reads),
      wanted: `${wanted} or fewer`,
      met: reads <= wanted,
    };
  }

  #series(contender: Contender, figure: keyof Sample): number[] {
    return this.#samples.get(contender)?.map((sample) => sample[figure]) ?? [];
  }
}
