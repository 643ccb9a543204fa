import type { ComponentChildren, VNode } from 'preact';
import { render } from 'preact-render-to-string';

interface ChartProps {
  /** What a screen reader says for the chart. */
  title: string;
  /** Pixels. Without it the chart fills its container, and places its marks across by percentage. */
  width?: number;
  height: number;
  children: ComponentChildren;
}

/** The root of every chart. Text and rules take `currentColor`, so a chart follows its page from light to dark. */
export function Chart({ title, width, height, children }: ChartProps) {
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      role="img"
      aria-label={title}
      width={width ?? '100%'}
      height={height}
      viewBox={width ? `0 0 ${width} ${height}` : undefined}
      fill="currentColor"
      font-family="-apple-system, 'Segoe UI', Inter, Roboto, Arial, sans-serif"
      font-size="12"
    >
      {width && <rect width={width} height={height} fill="#fff" />}
      {children}
    </svg>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: XML cannot hold these, even escaped, and file names can.
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

/** Elements as SVG or HTML text. Whatever they hold as text or attributes is escaped. */
export function renderMarkup(element: VNode): string {
  return render(element).replace(NOT_XML, '\ufffd');
}
