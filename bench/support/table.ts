import type { Usage } from './measure.ts';

/** Prints a Markdown table under a heading. The first column holds names, and the rest figures. */
export function printTable(title: string, header: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = header.map((name, column) => Math.max(4, name.length, ...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
  const rule = widths.map((width, column) => (column ? ':' : '-').padStart(width, '-'));
  const lines = [header, rule, ...rows].map((row) => `| ${row.map(pad).join(' | ')} |`);
  console.log(`### ${title}\n\n${lines.join('\n')}\n`);
}

export const USAGE_HEADER = ['CPU s', '× real time', 'Wall s', 'Peak MB'];

/** The cells under USAGE_HEADER. */
export const usageCells = ({ cpuSeconds, wallSeconds, peakMegabytes }: Usage, audioSeconds: number): string[] => [
  cpuSeconds.toFixed(2),
  (audioSeconds / cpuSeconds).toFixed(0),
  wallSeconds.toFixed(2),
  peakMegabytes.toFixed(0),
];
