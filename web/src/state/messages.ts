import { signal } from '@preact/signals';
import { messageOf } from '../../../src/errors.ts';

/** What went wrong or needs saying, apart from a recording's own failure. */
export const messages = signal<readonly string[]>([]);

export function tell(message: string): void {
  messages.value = [...messages.peek().filter((other) => other !== message), message];
}

export const tellError = (error: unknown): void => tell(messageOf(error));
