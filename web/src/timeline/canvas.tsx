import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';

/** A canvas to draw on, measured in the screen's own pixels. */
export interface Surface {
  readonly context: CanvasRenderingContext2D;
  readonly width: number;
  readonly height: number;
  /** The screen's pixels in a CSS pixel. */
  readonly scale: number;
  /** A colour of the theme, by its CSS variable. */
  colour(name: string): string;
}

const DARK = matchMedia('(prefers-color-scheme: dark)');

/** Takes its size from its style. It is drawn at every render, and when its size or the theme changes. */
export function Canvas({ draw }: { draw: (surface: Surface) => void }) {
  const element = useRef<HTMLCanvasElement>(null);
  const [, setChanges] = useState(0);

  useEffect(() => {
    const redraw = () => setChanges((count) => count + 1);
    const observer = new ResizeObserver(redraw);
    if (element.current) observer.observe(element.current);
    DARK.addEventListener('change', redraw);
    return () => {
      observer.disconnect();
      DARK.removeEventListener('change', redraw);
    };
  }, []);

  useLayoutEffect(() => {
    const canvas = element.current;
    const context = canvas?.getContext('2d');
    if (!canvas || !context) return;
    const scale = devicePixelRatio;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * scale));
    Object.assign(canvas, { width, height });
    const style = getComputedStyle(canvas);
    draw({ context, width, height, scale, colour: (name) => style.getPropertyValue(`--${name}`) });
  });

  return <canvas ref={element} />;
}
