import { expect, test } from 'vitest';
import { Workspace } from '../../src/kernels/workspace.ts';

test('buffers are aligned, apart and keep their contents when the memory grows', () => {
  const workspace = new Workspace();
  const small = workspace.reserve(12);
  workspace.floats(small, 3).set([1, 2, 3]);
  const large = workspace.reserve(1_000_000);
  workspace.bytes(large, 1_000_000).fill(255);

  expect(large % 16).toBe(0);
  expect([...workspace.floats(small, 3)]).toEqual([1, 2, 3]);
});
