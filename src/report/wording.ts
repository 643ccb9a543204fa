import { formatPercent } from '../labels/numbers.ts';
import type { Group } from './study.ts';

/** Such as "42 s", "12 min" or "3 h 05 min". */
export function formatDuration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 600) return `${Math.floor(whole / 60)} min ${String(whole % 60).padStart(2, '0')} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 6000) return `${formatWhole(minutes / 60)} h`;
  return `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, '0')} min`;
}

export const formatLength = (seconds?: number): string => (seconds === undefined ? '–' : `${seconds.toFixed(2)} s`);

export const formatWhole = (count: number): string => Math.round(count).toLocaleString('en');

export const formatInterval = ({ interval }: Group): string =>
  `${formatPercent(interval.low).slice(0, -1)}–${formatPercent(interval.high)}`;

/** Takes out the middle, since file names tend to differ at their ends. */
export function shorten(text: string, limit: number): string {
  const letters = [...text];
  const kept = Math.floor((limit - 1) / 2);
  return letters.length <= limit ? text : `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
}
