import { formatPercent } from '../../labels/numbers.ts';
import type { Rates } from '../statistics.ts';
import type { Note } from '../study.ts';
import { formatDuration, formatLength, formatWhole } from '../wording.ts';

/** A longer list starts folded. */
const OPEN_ITEMS = 5;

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

export function Notes({ notes }: { notes: readonly Note[] }) {
  if (notes.length === 0) return null;
  return (
    <aside class="notice" aria-label="Notes on the inputs">
      {notes.map(({ heading, items }) => (
        <details key={heading} open={items.length <= OPEN_ITEMS}>
          <summary>{`${heading} (${formatWhole(items.length)})`}</summary>
          <ul>
            {items.map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
        </details>
      ))}
    </aside>
  );
}
