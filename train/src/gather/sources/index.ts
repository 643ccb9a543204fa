import type { Source } from '../source.ts';
import { BACKGROUNDS } from './backgrounds.ts';
import { BASE, WITHOUT_BASE } from './base.ts';
import { EXPRESSIVE } from './expressive.ts';
import { READ_SPEECH } from './read-speech.ts';
import { TEST_ONLY } from './test-only.ts';
import { UNSCRIPTED } from './unscripted.ts';

const FETCHED = [...EXPRESSIVE, ...BACKGROUNDS, ...TEST_ONLY, ...READ_SPEECH, ...UNSCRIPTED];

export const SOURCES: Source[] = [...BASE, ...WITHOUT_BASE, ...FETCHED];

export const sourcesFor = (hasBase: boolean): Source[] => [...(hasBase ? BASE : WITHOUT_BASE), ...FETCHED];
