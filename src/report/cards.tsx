// The frames around charts and tables. Exports are plain links, so they work where scripts do not.
import type { ComponentChildren } from 'preact';
import { type Cell, writeCsv } from '../labels/csv.ts';
import { MUTED } from './charts/axes.tsx';
import type { Drawing } from './charts/rows.tsx';
import { Chart, renderMarkup } from './charts/svg.tsx';
import { Name } from './shared.tsx';
import { forExcel, formatWhole } from './wording.ts';

const EXPORT_WIDTH = 760;
const EXPORT_MARGIN = 24;
const EXPORT_HEADING = 72;
/** Rows that show at first. */
const PAGE_ROWS = 20;
/** Rows that the page holds. More would make it slow to open; the CSV has them all. */
const MAX_ROWS = 2000;

interface CardProps {
  title: string;
  caption?: string;
  /** The export's file name, without its extension. */
  name: string;
}

export function ChartCard({ drawing: { height, marks }, ...card }: CardProps & { drawing: Drawing }) {
  const file = renderMarkup(
    <Chart title={card.title} width={EXPORT_WIDTH} height={EXPORT_HEADING + height + EXPORT_MARGIN}>
      <text x={EXPORT_MARGIN} y={34} font-size="16" font-weight="600">
        {card.title}
      </text>
      <text x={EXPORT_MARGIN} y={54} opacity={MUTED}>
        {card.caption}
      </text>
      <svg x={EXPORT_MARGIN} y={EXPORT_HEADING} width={EXPORT_WIDTH - 2 * EXPORT_MARGIN} height={height} role="none">
        {marks}
      </svg>
    </Chart>,
  );
  return (
    <Card {...card} format="SVG" url={dataUrl('image/svg+xml', file)}>
      <Chart title={card.title} height={height}>
        {marks}
      </Chart>
    </Card>
  );
}

/** For a cell. What has no bound is left empty. */
export const round = (value: number | undefined, decimals = 3): number | undefined =>
  value === undefined || value === Infinity ? undefined : Math.round(value * 10 ** decimals) / 10 ** decimals;

export interface Column<Item> {
  heading: string;
  /** What the column sorts by. Numbers are set to the right. */
  value?: (item: Item) => string | number | undefined;
  show?: (item: Item) => ComponentChildren;
}

interface TableProps<Item> extends CardProps {
  items: readonly Item[];
  columns: readonly Column<Item>[];
  /** An item's row in the CSV, by column name. */
  record: (item: Item) => Record<string, Cell>;
}

export function TableCard<Item>({ items, columns, record, ...card }: TableProps<Item>) {
  const lines = items.map((item) => writeCsv([Object.values(record(item))]));
  const csv = forExcel(writeCsv([Object.keys(record(items[0]))]) + lines.join(''));
  const kinds = columns.map(({ value }) => {
    if (!value) return 'picture';
    return items.some((item) => typeof value(item) === 'string') ? 'text' : undefined;
  });
  const held = items.slice(0, MAX_ROWS);
  return (
    <Card {...card} format="CSV" url={dataUrl('text/csv', csv)}>
      {items.length > PAGE_ROWS && (
        <input type="search" placeholder="Find by name" aria-label={`Search ${card.title}`} />
      )}
      <section class="scroll" aria-label={card.title}>
        <table data-page={PAGE_ROWS}>
          <thead>
            <tr>
              {columns.map(({ heading, value }, index) => (
                <th key={heading} scope="col" class={kinds[index]}>
                  {value ? <button type="button">{heading}</button> : heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {held.map((item, row) => (
              <tr key={row} hidden={row >= PAGE_ROWS}>
                {columns.map(({ heading, value, show = value }, index) => (
                  <td key={heading} class={kinds[index]} data-value={kinds[index] ? undefined : (value?.(item) ?? -1)}>
                    {kinds[index] === 'text' ? <Name text={String(value?.(item))} /> : show?.(item)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {items.length > PAGE_ROWS && (
        <p class="paging">
          <output>{`${PAGE_ROWS} of ${formatWhole(held.length)}`}</output>
          {items.length > held.length && <span>{`The CSV holds all ${formatWhole(items.length)}.`}</span>}
          <button type="button" class="button">
            Show more
          </button>
        </p>
      )}
    </Card>
  );
}

function Card(props: CardProps & { format: string; url: string; children: ComponentChildren }) {
  const { title, caption, name, format, url, children } = props;
  return (
    <figure class="card" id={name}>
      <figcaption>
        <div>
          <h3>{title}</h3>
          {caption && <p>{caption}</p>}
        </div>
        <a
          class="button small"
          href={url}
          download={`${name}.${format.toLowerCase()}`}
          aria-label={`${title} as ${format}`}
        >
          ↓ {format}
        </a>
      </figcaption>
      {children}
    </figure>
  );
}

/** Half of a surrogate pair, which JSON can hold, cannot be percent-encoded. */
const dataUrl = (mediaType: string, text: string): string =>
  `data:${mediaType};charset=utf-8,${encodeURIComponent(text.replace(/\p{Cs}/gu, '\ufffd'))}`;
