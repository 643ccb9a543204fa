// What the report and the page both show.
import { formatPercent } from '../labels/numbers.ts';
import type { Rates } from './statistics.ts';
import { formatDuration, formatLength, formatWhole } from './wording.ts';

export function Headline({ figures }: { figures: Rates }) {
  const tiles = {
    'of speech is overlap': formatPercent(figures.share),
    [`in ${formatWhole(figures.overlaps)} ${figures.overlaps === 1 ? 'overlap' : 'overlaps'}`]: formatDuration(
      figures.overlapSeconds,
    ),
    'overlaps per minute': figures.perMinute.toFixed(1),
    'mean length': formatLength(figures.meanLength),
  };
  return (
    <dl class="headline">
      {Object.entries(tiles).map(([label, figure]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

/** One line that loses its start where it does not fit, since paths tend to differ at their ends. */
export const Name = ({ text }: { text: string }) => (
  <span class="name" title={text}>
    <bdi>{text}</bdi>
  </span>
);
