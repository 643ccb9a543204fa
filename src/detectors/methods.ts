import type { Method } from './detector.ts';

/** Every method by name, each loaded on first use. */
export const METHODS = {
  neural: async () => (await import('./neural/method.ts')).neural,
} satisfies Record<string, () => Promise<Method>>;

export type MethodName = keyof typeof METHODS;
