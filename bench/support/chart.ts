/** A bar chart of requests a second, as SVG that reads on a light or a dark page. */
import { rounded } from './report.ts';

export interface Bars {
  readonly title: string;
  /** The first is shopgraph's. */
  readonly rates: readonly { readonly name: string; readonly perSecond: number }[];
}

const [WIDTH, LABELS, LONGEST_BAR, ROW] = [760, 290, 400, 24];

/** Each group has a scale of its own. */
export function chart(groups: readonly Bars[]): string {
  const parts: string[] = [];
  let y = 0;
  for (const { title, rates } of groups) {
    y += ROW;
    parts.push(`<text y="${y}" font-weight="600">${escaped(title)}</text>`);
    const fastest = Math.max(...rates.map(({ perSecond }) => perSecond));
    for (const [at, { name, perSecond }] of rates.entries()) {
      y += ROW;
      const width = Math.ceil((LONGEST_BAR * perSecond) / fastest);
      parts.push(
        `<text x="${LABELS - 8}" y="${y}" text-anchor="end">${escaped(name)}</text>`,
        `<rect x="${LABELS}" y="${y - 13}" width="${width}" height="17" rx="2" fill="${at === 0 ? '#2f81f7' : '#8b949e'}"/>`,
        `<text x="${LABELS + width + 6}" y="${y}">${rounded(perSecond)}</text>`,
      );
    }
    y += ROW / 2;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" font-family="sans-serif" font-size="13" role="img">
<title>Requests a second on one core</title>
<style>text { fill: #1f2328 } @media (prefers-color-scheme: dark) { text { fill: #e6edf3 } }</style>
${parts.join('\n')}
</svg>
`;
}

function escaped(text: string): string {
  return text.replaceAll('`', '').replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
