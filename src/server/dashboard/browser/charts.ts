import UPlot from 'uplot';
import { type Moment, type Rates, sum } from '../rates.ts';
import { byId } from './elements.ts';

interface Chart {
  /** The page has `NAME-chart` for the plot, and `NAME-now` for the latest figure. */
  name: string;
  figure(rates: Rates): number | null;
  format(value: number): string;
  lines: { label: string; color: string; value(rates: Rates): number | null }[];
  scale: UPlot.Scale;
  stacked?: boolean;
}

const HEIGHT_PX = 170;
const LEAST_SPAN_SECONDS = 60;
const [GREEN, BLUE, VIOLET, AMBER, GREY] = ['#3ddc97', '#4cb3ff', '#b18cff', '#ffb454', '#6b788c'];
const [YELLOW, RED] = ['#f5e663', '#ff5c6c'];
const AXIS: UPlot.Axis = {
  stroke: '#93a1b5',
  font: '11px system-ui, sans-serif',
  grid: { stroke: '#232c3b', width: 1 },
  ticks: { show: false },
};

const COUNT_SCALE: UPlot.Scale = { range: (_plot, _min, max) => [0, Math.max(1, max * 1.1)] };
/** Logarithmic, or a miss would flatten the line of the hits, which are 100 times faster. */
const LATENCY_SCALE: UPlot.Scale = {
  distr: 3,
  range: (_plot, _min, maxMs) => [0.01, 10 ** Math.ceil(Math.log10(Math.max(1, maxMs)))],
};

const round = (value: number): string =>
  value.toLocaleString(
    'en',
    value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

const PROBLEMS: Chart['lines'] = [
  { label: 'stale', color: YELLOW, value: (rates) => rates.requestsPerSecond.stale },
  { label: 'error', color: RED, value: (rates) => rates.requestsPerSecond.failed },
];

const CHARTS: Chart[] = [
  {
    name: 'requests',
    figure: (rates) => sum(Object.values(rates.requestsPerSecond)),
    format: round,
    scale: COUNT_SCALE,
    stacked: true,
    lines: [
      { label: 'memo', color: GREEN, value: (rates) => rates.requestsPerSecond.memo },
      { label: 'LRU', color: BLUE, value: (rates) => rates.requestsPerSecond.lru },
      { label: 'Redis', color: VIOLET, value: (rates) => rates.requestsPerSecond.redis },
      { label: 'MySQL', color: AMBER, value: (rates) => rates.requestsPerSecond.mysql },
      { label: 'nothing read', color: GREY, value: (rates) => rates.requestsPerSecond.none },
      ...PROBLEMS,
    ],
  },
  {
    name: 'problems',
    figure: ({ requestsPerSecond }) => requestsPerSecond.failed + requestsPerSecond.stale,
    format: round,
    scale: COUNT_SCALE,
    stacked: true,
    lines: PROBLEMS,
  },
  {
    name: 'hits',
    figure: (rates) => rates.hitRatio,
    // Rounded down, so that 100% means that there was no miss.
    format: (ratio) => `${Math.floor(ratio * 1000 + 1e-9) / 10}%`,
    scale: { range: [0, 1] },
    stacked: true,
    lines: [{ label: 'hit ratio', color: GREEN, value: (rates) => rates.hitRatio }],
  },
  {
    name: 'queries',
    figure: (rates) => sum(Object.values(rates.queriesPerSecond)),
    format: round,
    scale: COUNT_SCALE,
    stacked: true,
    lines: [
      { label: 'read pool', color: AMBER, value: (rates) => rates.queriesPerSecond.read },
      { label: 'write pool', color: VIOLET, value: (rates) => rates.queriesPerSecond.write },
    ],
  },
  {
    name: 'latency',
    figure: (rates) => rates.p99Ms,
    format: (ms) => `${round(ms)} ms`,
    scale: LATENCY_SCALE,
    lines: [
      { label: 'p50', color: BLUE, value: (rates) => rates.p50Ms },
      { label: 'p99', color: AMBER, value: (rates) => rates.p99Ms },
    ],
  },
];

/** One column of values for each line. In a stacked chart, each includes the lines before it. */
function columns({ lines, stacked }: Chart, history: readonly Moment[]): (number | null)[][] {
  return lines.map((line, index) =>
    history.map(({ rates }) => {
      const value = rates && line.value(rates);
      if (!rates || value === null || !stacked) return value;
      return value + sum(lines.slice(0, index).map((below) => below.value(rates) ?? 0));
    }),
  );
}

function powersOfTen(_plot: UPlot, _axis: number, _min: number, maxMs: number): number[] {
  return [0.01, 0.1, 1, 10, 100, 1000, 10_000].filter((ms) => ms <= maxMs);
}

function plotOptions(chart: Chart, history: readonly Moment[]): UPlot.Options {
  const { lines, stacked } = chart;
  return {
    width: 0,
    height: HEIGHT_PX,
    padding: [10, 4, 0, 0],
    cursor: { y: false, drag: { x: false }, sync: { key: 'dashboard' } },
    legend: { markers: { width: 0, fill: (_plot, series) => lines[series - 1]?.color ?? 'none' } },
    scales: {
      x: { range: (_plot, min, max) => [Math.min(min, max - LEAST_SPAN_SECONDS), max] },
      y: chart.scale,
    },
    axes: [
      { ...AXIS, size: 26, space: 90, values: '{HH}:{mm}:{ss}' },
      {
        ...AXIS,
        size: 62,
        ...(chart.scale === LATENCY_SCALE && { splits: powersOfTen }),
        filter: (_plot, ticks) => ticks,
        values: (_plot, ticks) => ticks.map(chart.format),
      },
    ],
    bands: stacked
      ? lines.slice(1).map((_line, below) => ({ series: [below + 2, below + 1] }))
      : [],
    series: [
      { class: 'time' },
      ...lines.map(
        (line): UPlot.Series => ({
          label: line.label,
          stroke: line.color,
          width: stacked ? 0 : 1.5,
          fill: stacked ? `${line.color}b0` : undefined,
          points: { show: false },
          // The legend gives a line's own value: the one under the pointer, or else the latest.
          value(_plot, _stackedValue, _series, index): string {
            const rates = history.at(index ?? -1)?.rates;
            return describe(chart, rates && line.value(rates));
          },
        }),
      ),
    ],
  };
}

function describe(chart: Chart, value: number | null | undefined): string {
  return value === null || value === undefined ? '–' : chart.format(value);
}

/** Puts the charts on the page. Call the result whenever `history` has changed. */
export function mountCharts(history: readonly Moment[]): () => void {
  const mounted = CHARTS.map((chart) => {
    const container = byId(`${chart.name}-chart`);
    const plot = new UPlot(plotOptions(chart, history), undefined, container);
    new ResizeObserver(() =>
      plot.setSize({ width: container.clientWidth, height: HEIGHT_PX }),
    ).observe(container);
    return { chart, plot };
  });

  return () => {
    const latest = history.at(-1)?.rates;
    const times = history.map((moment) => moment.epochSeconds);
    for (const { chart, plot } of mounted) {
      plot.setData([times, ...columns(chart, history)]);
      byId(`${chart.name}-now`).textContent = describe(chart, latest && chart.figure(latest));
    }
  };
}
