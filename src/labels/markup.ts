import { printable } from './names.ts';

/** One line of text for XML, HTML or WebVTT. */
export const escapeMarkup = (text: string): string =>
  printable(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Text between double quotes. */
export const escapeAttribute = (text: string): string => escapeMarkup(text).replaceAll('"', '&quot;');
