import type { Method } from './detector.ts';
import type { Feature } from './windowed/detector.ts';

const windowed = async (feature: Feature) => (await import('./windowed/detector.ts')).windowedMethod(feature);

/** Every method by name, each loaded on first use. */
export const METHODS = {
  neural: async () => (await import('./neural/method.ts')).neural,
  pyknogram: async () => windowed((await import('./pyknogram/features.ts')).logPyknogram),
  'pyknogram-linear': async () => windowed((await import('./pyknogram/features.ts')).linearPyknogram),
  'cnmf-ratio': async () => (await import('./cnmf/method.ts')).cnmfMethod('cnmf-ratio'),
  'cnmf-variance': async () => (await import('./cnmf/method.ts')).cnmfMethod('cnmf-variance'),
  kurtosis: async () => windowed((await import('./baselines/kurtosis.ts')).kurtosis),
  flatness: async () => windowed((await import('./baselines/flatness.ts')).flatness),
  sapvr: async () => windowed((await import('./baselines/sapvr.ts')).sapvr),
} satisfies Record<string, () => Promise<Method>>;

export type MethodName = keyof typeof METHODS;

export const DEFAULT_METHOD: MethodName = 'neural';
