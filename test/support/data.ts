import { join, resolve } from 'node:path';
import { describeIf } from './suites.ts';

export const SAMPLE = resolve(import.meta.dirname, '../../sample/conversation.opus');
export const SAMPLE_RTTM = SAMPLE.replace(/opus$/, 'rttm');

const folder = process.env.OVERTALK_DATA;

export const dataPath = (...parts) => join(folder ?? '', ...parts);

/** A suite on real recordings, which the repository does not hold. */
export const describeWithData = (name, suite) => describeIf(folder, 'OVERTALK_DATA is not set', name, suite);
