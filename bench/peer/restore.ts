import { createRequire } from 'node:module';
import { PEER_RATE } from './session.ts';

/** What is used of onnx-proto, whose own types are absent until `npm ci` has run in bench/. */
interface Model {
  graph: { node: { opType: string; input: string[]; output: string[] }[]; initializer: object[] };
}
interface ModelCodec {
  decode(bytes: Uint8Array): Model;
  encode(model: Model): { finish(): Uint8Array };
}

const LAYER = '/sincnet/conv1d.0';
const HALF_FILTER_TAPS = 125;
const FLOAT = 1;

/** The products of each filter's lower and upper edge with its taps' phases, by the names of their results. */
const EDGES = new Map([
  [`${LAYER}/MatMul_output_0`, `${LAYER}/Add_output_0`],
  [`${LAYER}/MatMul_1_output_0`, `${LAYER}/Clip_output_0`],
]);

/**
 * The int8 export rounds the band edges and phases from which the first layer computes its sinc filters, which costs
 * much accuracy. The edges are stored whole and the phases are 2πn / rate, so that step can be done in floats again.
 */
export function restoreFilterbank(bytes: Uint8Array): Uint8Array {
  const codec: ModelCodec = createRequire(import.meta.url)('onnx-proto').onnx.ModelProto;
  const model = codec.decode(bytes);
  const rounded = model.graph.node.filter(({ opType, output }) => opType === 'Mul' && EDGES.has(output[0]));
  if (rounded.length === 0) return bytes;
  const floatData = Array.from(
    { length: HALF_FILTER_TAPS },
    (_, n) => (2 * Math.PI * (n - HALF_FILTER_TAPS)) / PEER_RATE,
  );
  model.graph.initializer.push({ name: 'phases', dims: [1, HALF_FILTER_TAPS], dataType: FLOAT, floatData });
  for (const node of rounded) Object.assign(node, { opType: 'MatMul', input: [EDGES.get(node.output[0]), 'phases'] });
  return codec.encode(model).finish();
}
