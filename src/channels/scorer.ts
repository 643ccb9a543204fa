export type { Scorer } from './mix.ts';
