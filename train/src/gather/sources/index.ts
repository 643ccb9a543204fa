import type { Source } from '../source.ts';
import { BACKGROUNDS } from './backgrounds.ts';
import { BASE } from './base.ts';
import { EXPRESSIVE } from './expressive.ts';
import { READ_SPEECH } from './read-speech.ts';
import { TEST_ONLY } from './test-only.ts';
import { UNSCRIPTED } from './unscripted.ts';

export const SOURCES: Source[] = [...BASE, ...EXPRESSIVE, ...BACKGROUNDS, ...TEST_ONLY, ...READ_SPEECH, ...UNSCRIPTED];
