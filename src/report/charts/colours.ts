import { interpolateInferno } from 'd3-scale-chromatic';

/** Overlap has one colour everywhere. Like the series colours, it reads on light and on dark. */
export const OVERLAP_COLOUR = '#e4572e';

/** Neighbours differ in lightness too, for readers who cannot tell their hues apart. */
const SERIES_COLOURS = [
  '#3b78d8',
  '#e0a100',
  '#14a08a',
  OVERLAP_COLOUR,
  '#9467d6',
  '#5fb8e6',
  '#d661a3',
  '#7f9c2a',
  '#a3714f',
  '#838b99',
] as const;

export const seriesColour = (index: number): string => SERIES_COLOURS[index % SERIES_COLOURS.length];

const PERSON_COLOURS = SERIES_COLOURS.filter((colour) => colour !== OVERLAP_COLOUR);

/** People are drawn beside overlap, so none has its colour. */
export const personColour = (index: number): string => PERSON_COLOURS[index % PERSON_COLOURS.length];

const HEAT_LEVELS = 256;

const HEAT_RGB = Array.from({ length: HEAT_LEVELS }, (_, level) => {
  const rgb = Number.parseInt(interpolateInferno(level / (HEAT_LEVELS - 1)).slice(1), 16);
  return [rgb >> 16, (rgb >> 8) & 255, rgb & 255] as const;
});

/** Red, green and blue from 0 to 255 for time-frequency pictures: black at 0 and below, pale yellow at 1 and above. */
export function heatColour(level: number): readonly [number, number, number] {
  return HEAT_RGB[level > 0 ? Math.min(HEAT_LEVELS - 1, Math.floor(level * HEAT_LEVELS)) : 0];
}
