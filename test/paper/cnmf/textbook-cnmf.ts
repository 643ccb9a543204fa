// Convolutive NMF straight from its equations, on W[t][f][k], H[n][k] and X[n][f]. All is 0 outside its array.

const range = (length, at) => Array.from({ length }, (_, i) => at(i));
export const sum = (length, at) => range(length, at).reduce((total, value) => total + value, 0);

export const nested = ({ span, bins, count, values }) =>
  range(span, (t) => range(bins, (f) => range(count, (k) => values[(t * bins + f) * count + k])));

/** Y = Σₜ W(t) R(H, t), to the end of the last basis. */
export const reconstruct = (W, H) =>
  range(H.length + W.length - 1, (n) =>
    range(W[0].length, (f) => sum(W.length, (t) => sum(H[0].length, (k) => W[t][f][k] * (H[n - t]?.[k] ?? 0)))),
  );

/** Half the squared error and the penalty: what the updates with λ in the denominator minimise. */
export function cost(X, W, H, sparsity) {
  const errors = reconstruct(W, H).flatMap((row, n) => row.map((y, f) => ((X[n]?.[f] ?? 0) - y) ** 2));
  return sum(errors.length, (i) => errors[i]) / 2 + sparsity * sum(H.length, (n) => sum(H[n].length, (k) => H[n][k]));
}

export function updateActivations(X, W, H, sparsity) {
  const Y = reconstruct(W, H);
  const project = (Z, n, k) => sum(W.length, (t) => sum(W[0].length, (f) => W[t][f][k] * (Z[n + t]?.[f] ?? 0)));
  return H.map((row, n) => row.map((h, k) => (h * project(X, n, k)) / (project(Y, n, k) + sparsity)));
}

export const ones = (frames, count) => range(frames, () => range(count, () => 1));

/** The bases after these utterances. */
export function learn(initial, utterances, { sparsity, iterations }) {
  let W = nested(initial);
  const { span, bins, count } = initial;
  let B = range(span, () => range(bins, () => range(count, () => 0)));
  let G = range(span, () => range(span, () => range(count, () => range(count, () => 0))));
  for (const X of utterances) {
    const [pastB, pastG] = [B, G];
    let H = ones(X.length, count);
    for (let iteration = 0; iteration < iterations; iteration++) {
      H = updateActivations(X, W, H, sparsity);
      const shifted = (t, n, k) => H[n - t]?.[k] ?? 0;
      const overTime = (at) => sum(X.length + span, at);
      B = pastB.map((layer, t) =>
        layer.map((row, f) => row.map((b, k) => b + overTime((n) => (X[n]?.[f] ?? 0) * shifted(t, n, k)))),
      );
      G = pastG.map((layers, q) =>
        layers.map((layer, t) =>
          layer.map((row, j) => row.map((g, k) => g + overTime((n) => shifted(q, n, j) * shifted(t, n, k)))),
        ),
      );
      const denominator = (t, f, k) => sum(span, (q) => sum(count, (j) => W[q][f][j] * G[q][t][j][k]));
      const updated = W.map((layer, t) =>
        layer.map((row, f) => row.map((w, k) => (w * B[t][f][k]) / denominator(t, f, k))),
      );
      const norms = range(count, (k) => Math.hypot(...updated.flat().map((row) => row[k])));
      W = updated.map((layer) => layer.map((row) => row.map((w, k) => w / norms[k])));
    }
  }
  return W;
}
