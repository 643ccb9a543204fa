export type { AudioInput, Samples } from './audio/types.ts';
export { InputError, UsageError } from './errors.ts';
export type { OverlapResult, OverlapSegment, Span, Turn } from './timeline/types.ts';
