import { printable } from './names.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** One line of text for XML, HTML or WebVTT, as content or between double quotes. */
export const escapeMarkup = (text: string): string => printable(text).replace(/[&<>"]/g, (sign) => ENTITIES[sign]);
