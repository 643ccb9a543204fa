import { type Axis, lineChartSvg, type Point } from '../../report/charts/line-chart.tsx';
import { CONTROL } from './design.ts';
import type { ExperimentResult, Measurement, MethodResult } from './results.ts';

const EER_AXIS: Axis = { label: 'Equal error rate (%)', ticks: [0, 10, 20, 30, 40, 50, 60] };
const DET_TICKS = [0.5, 1, 2, 5, 10, 20, 40, 60, 80, 90];

/** The normal quantile of a percentage, by Tukey's lambda approximation, which is good to a pixel here. */
const probit = (percent: number): number => 4.91 * ((percent / 100) ** 0.14 - (1 - percent / 100) ** 0.14);

const pointAt = (x: number, { eer, low, high }: Measurement): Point => ({
  x,
  y: 100 * eer,
  low: 100 * low,
  high: 100 * high,
});

/** Tied scores make a step that is straight in the rates and bent on these axes, so it is drawn in pieces. */
export function detPoints({ det }: Pick<MethodResult, 'det'>): Point[] {
  const corners = [
    { x: 0, y: 100 },
    ...det.map(({ falseAlarms, misses }) => ({ x: 100 * falseAlarms, y: 100 * misses })),
  ];
  return corners.flatMap((to, index) => {
    const from = corners[index - 1] ?? to;
    const pieces = Math.max(1, Math.ceil(Math.min(to.x - from.x, from.y - to.y) / DET_TICKS[0]));
    return Array.from({ length: pieces }, (_, piece) => {
      const share = (piece + 1) / pieces;
      return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
    });
  });
}

/** SVG files: the paper's Figure 3, the same against the length of a trial, and the DET curves. */
export function experimentFigures({
  sirs,
  seconds,
  lengths,
  methods,
}: ExperimentResult): Record<'sir' | 'length' | 'det', string> {
  const series = (pointsOf: (result: MethodResult) => Point[]) =>
    methods.map((result) => ({ name: result.method, points: pointsOf(result), dashed: result.method === CONTROL }));
  return {
    sir: lineChartSvg({
      title: `Error against SIR, in trials of ${seconds} s`,
      x: { label: 'Signal-to-interference ratio (dB)', ticks: sirs },
      y: EER_AXIS,
      series: series(({ bySir }) => bySir.map((measured) => pointAt(measured.sir, measured))),
      markers: true,
    }),
    length: lineChartSvg({
      title: `Error against the length of a trial, at ${sirs[0]} dB`,
      x: { label: 'Length (s)', ticks: lengths, transform: Math.log },
      y: EER_AXIS,
      series: series(({ byLength }) => byLength.map((measured) => pointAt(measured.seconds, measured))),
      markers: true,
    }),
    det: lineChartSvg({
      title: `Detection error trade-off, in trials of ${seconds} s at ${sirs[0]} dB`,
      x: { label: 'False alarms (%)', ticks: DET_TICKS, transform: probit },
      y: { label: 'Misses (%)', ticks: DET_TICKS, transform: probit },
      series: series(detPoints),
    }),
  };
}
