import { describe, expect, it } from 'vitest';
import { LACING, parseElementHeader, unlace } from '../../src/audio/formats/ebml.ts';

describe('EBML', () => {
  it.each([
    ['xiph', [2, 255, 255, 255, 35, 255, 245], [800, 500, 1000]],
    ['ebml', [2, 0x43, 0x20, 0x5e, 0xd3], [800, 500, 1000]],
    ['fixed', [2], [800, 800, 800]],
  ])('splits a block with %s lacing', (lacing, header, sizes) => {
    const packets = sizes.map((size, index) => new Uint8Array(size).fill(index));
    const block = Uint8Array.from([...header, ...packets.flatMap((packet) => [...packet])]);
    expect(unlace(block, LACING[lacing])).toEqual(packets);
  });

  it.each([
    [[0x81], 1],
    [[0x40, 0x7f], 127],
    [[0xff], undefined],
    [[1, 255, 255, 255, 255, 255, 255, 255], undefined],
  ])('reads the size %j as %s', (bytes, size) => {
    expect(parseElementHeader(Uint8Array.of(0xa3, ...bytes))).toEqual({
      id: 0xa3,
      headerBytes: 1 + bytes.length,
      size,
    });
  });
});
