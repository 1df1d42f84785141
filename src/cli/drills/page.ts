/** A drill as one page that loads nothing. All of its text is ours, so none needs escaping. */
import { type Drill, durationMs } from './drills.ts';
import type { Outcomes } from './run.ts';
import { type Chart, charts, totals } from './summary.ts';

const style = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.1rem; margin: 2rem 0 0.5rem; }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)); gap: 1.5rem; }
figure { margin: 0; fill: #d9480f; }
figure + figure { fill: #1c7ed6; }
text { fill: currentColor; font-size: 12px; }
.none { font-size: 18px; text-anchor: middle; }
path { stroke: #8888; fill: none; }
table { border-collapse: collapse; margin-top: 2rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0 0.25rem 2.5rem; border-bottom: 1px solid #8884; text-align: right; }
tr > :first-child { padding-left: 0; text-align: left; }`;

const plot = { width: 420, height: 140 };

export function drawAsPage({ title, story, remedy }: Drill, outcomes: Outcomes): string {
  const rows = totals(outcomes).map((cells, i) => {
    const tag = i === 0 ? 'th' : 'td';
    return `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: a shopgraph drill</title>
<style>${style}</style>
<h1>${title}</h1>
<p>${story}</p>
<p><strong>The defence.</strong> ${remedy}</p>
${charts(outcomes).map(drawChart).join('\n')}
<table>${rows.join('\n')}</table>
</html>
`;
}

function drawChart({ title, max, series }: Chart): string {
  const figures = series.map(
    ({ label, values }) =>
      `<figure><figcaption>${label}</figcaption>${drawBars(title, values, max)}</figure>`,
  );
  return `<h2>${title}</h2>\n<section>${figures.join('\n')}</section>`;
}

function drawBars(title: string, values: readonly number[], max: number): string {
  const { width, height } = plot;
  const pitch = width / values.length;
  const bars = values.map((value, i) => {
    const length = Math.ceil((value / max) * height);
    const box = `x="${i * pitch}" y="${height - length}" width="${pitch - 1}" height="${length}"`;
    return `<rect ${box}><title>${value}</title></rect>`;
  });
  // An empty plot would look like missing data.
  const none = `<text class="none" x="${width / 2}" y="${height / 2}">None in the whole run</text>`;
  return `<svg viewBox="-32 -12 ${width + 36} ${height + 34}" role="img" aria-label="${title}">
<path d="M0 0V${height}H${width}"/>${values.some(Boolean) ? bars.join('') : none}
<g text-anchor="end"><text x="-6" y="4">${max}</text><text x="-6" y="${height + 4}">0</text>
<text x="${width}" y="${height + 16}">${durationMs / 1000} s</text></g></svg>`;
}
