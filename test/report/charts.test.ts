import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { heatColour } from '../../src/report/charts/colours.ts';
import { lineChartSvg } from '../../src/report/charts/line-chart.tsx';
import { describeWithProgram } from '../support/command.ts';

const chart = (name) =>
  lineChartSvg({
    title: name,
    x: { label: name, ticks: [1, 10, 100], transform: Math.log },
    y: { label: 'y', ticks: [0, 1] },
    series: [{ name, points: [0, 10, 100].map((x) => ({ x, y: x / 100 })) }],
  });

test('points follow the axis transform and stay inside the axes', () => {
  const [first, middle, last] = chart('a')
    .match(/<polyline points="([^"]*)"/)[1]
    .split(' ')
    .map((pair) => pair.split(',').map(Number));
  expect(middle[0]).toBeCloseTo((first[0] + last[0]) / 2, 0);
  expect(middle[1]).toBeCloseTo(0.9 * first[1] + 0.1 * last[1], 0);
});

test('the colour map runs from black to pale yellow and clamps', () => {
  expect([Number.NaN, -1, 0].map(heatColour)).toEqual(Array(3).fill([0, 0, 4]));
  expect([1, 9].map(heatColour)).toEqual(Array(2).fill([252, 255, 164]));
});

describeWithProgram('xmllint', 'an XML parser', () => {
  test('reads a name with markup back as text', () => {
    const { stdout } = spawnSync('xmllint', ['--xpath', 'string(//*[local-name()="text"][1])', '-'], {
      input: chart('<b a="1">&amp;\x01'),
      encoding: 'utf8',
    });
    expect(stdout.trim()).toBe('<b a="1">&amp;\ufffd');
  });
});
