import type { Layer } from '../../../src/network/model.ts';
import { kernelSize, type LayerShape, type NetworkOf } from '../../../src/network/shape.ts';

/**
 * Trained layers in a shape that differs only in having fewer channels. Those stay whose weights in and out are largest.
 * The result has to be trained again.
 */
export function prune({ layers }: NetworkOf<Layer>, shape: NetworkOf<LayerShape>): NetworkOf<Layer> {
  const all = (count: number) => [...Array(count).keys()];
  const kept: number[][] = [];
  for (const [index, layer] of layers.entries()) {
    if (layer.residual || index === layers.length - 1) {
      kept.push(layer.residual ? kept[index - 1] : all(layer.outChannels));
      continue;
    }
    // A run of residual layers writes to, and reads from, the same channels.
    const end = layers.findIndex((later, at) => at > index && !later.residual);
    const energy = (group: Layer[], channelOf: (layer: Layer, weight: number) => number) => {
      const sums = new Float32Array(layer.outChannels);
      for (const member of group)
        for (const [at, weight] of member.weights.entries()) sums[channelOf(member, at)] += weight ** 2;
      return sums;
    };
    const into = energy(layers.slice(index, end), (writer, at) => Math.floor(at / kernelSize(writer)));
    const outOf = energy(layers.slice(index + 1, end + 1), (reader, at) => at % reader.inChannels);
    const ranked = all(layer.outChannels).sort((a, b) => into[b] * outOf[b] - into[a] * outOf[a]);
    kept.push(ranked.slice(0, shape.layers[index].outChannels));
  }
  return {
    ...shape,
    layers: layers.map((layer, index) => {
      const inputs = kept[index - 1] ?? all(layer.inChannels);
      const rowOf = (out: number) =>
        all(layer.taps * layer.height).flatMap((place) =>
          inputs.map((input) => layer.weights[out * kernelSize(layer) + place * layer.inChannels + input]),
        );
      const bias = Float32Array.from(kept[index], (out) => layer.bias[out]);
      return { ...shape.layers[index], weights: Float32Array.from(kept[index].flatMap(rowOf)), bias };
    }),
  };
}
