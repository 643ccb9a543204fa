import type { Method } from './detector.ts';

/** Every method by name, each loaded on first use. */
export const METHODS = {} satisfies Record<string, () => Promise<Method>>;

export type MethodName = keyof typeof METHODS;
