// Numbers and tables as people read them.

/** Such as "1:03.25", or "1:02:03.25" from an hour up. */
export function formatClock(seconds: number, decimals = 2): string {
  const { hours, minutes, rest } = clockParts(seconds, decimals);
  return hours > 0 ? `${hours}:${twoDigits(minutes)}:${rest}` : `${minutes}:${rest}`;
}

/** Such as "00:01:03.250". */
export function formatTimestamp(seconds: number): string {
  const { hours, minutes, rest } = clockParts(seconds, 3);
  return `${twoDigits(hours)}:${twoDigits(minutes)}:${rest}`;
}

/** Such as "7.8%", or a dash for a share of nothing. */
export const formatPercent = (share: number | null, decimals = 1): string =>
  share === null || Number.isNaN(share) ? '-' : `${(share * 100).toFixed(decimals)}%`;

/** Such as "1 overlap" or "3 overlaps". */
export const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const twoDigits = (value: number): string => String(value).padStart(2, '0');

function clockParts(seconds: number, decimals: number): { hours: number; minutes: number; rest: string } {
  // Rounding comes first, so that 59.999 s carries into the minutes.
  const rounded = Number(seconds.toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals > 0 ? decimals + 3 : 2, '0');
  return { hours: Math.floor(rounded / 3600), minutes: Math.floor(rounded / 60) % 60, rest };
}

/** Lines of aligned columns for a terminal. The columns in `leftAligned` hold words, and the rest figures. */
export function formatTable(rows: readonly (readonly string[])[], leftAligned: readonly number[] = [0]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number) =>
    leftAligned.includes(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
