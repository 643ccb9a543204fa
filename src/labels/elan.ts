// The ELAN Annotation Format, version 3.0.
import type { OutputFormat } from './format.ts';
import { baseName, escapeAttribute, escapeMarkup, unescapeWord } from './names.ts';
import { type Tier, tiersOf } from './tiers.ts';

/** The schema demands a date. A fixed one lets the same result always give the same file. */
const DATE = '1970-01-01T00:00:00Z';

function mediaTypeOf(file: string): string {
  if (/\.wave?$/i.test(file)) return 'audio/x-wav';
  return /\.(avi|m4v|mkv|mov|mp4|mpe?g|webm|wmv)$/i.test(file) ? 'video/*' : 'audio/*';
}

function mediaBeside(file: string): { absolute: string; relative: string } {
  const name = encodeURIComponent(baseName(file));
  return { absolute: `file:///${name}`, relative: `./${name}` };
}

/** Annotations point at time slots, which are listed first and in order of time. */
function writeAnnotations(tiers: readonly Tier[]): string {
  const edges = tiers.flatMap(({ intervals }) => intervals.flatMap(({ start, end }) => [start, end]));
  const order = edges.map((_, edge) => edge).sort((a, b) => edges[a] - edges[b]);
  const slotOf = new Map(order.map((edge, rank) => [edge, `ts${rank + 1}`]));
  const slot = (edge: number) =>
    `    <TIME_SLOT TIME_SLOT_ID="${slotOf.get(edge)}" TIME_VALUE="${Math.round(edges[edge] * 1000)}"/>\n`;

  let count = 0;
  const annotation = ({ text }: { text: string }) => {
    const slots = `TIME_SLOT_REF1="${slotOf.get(2 * count)}" TIME_SLOT_REF2="${slotOf.get(2 * count + 1)}"`;
    return `    <ANNOTATION>
      <ALIGNABLE_ANNOTATION ANNOTATION_ID="a${++count}" ${slots}>
        <ANNOTATION_VALUE>${escapeMarkup(text)}</ANNOTATION_VALUE>
      </ALIGNABLE_ANNOTATION>
    </ANNOTATION>\n`;
  };
  const tier = ({ name, intervals }: Tier) =>
    `  <TIER LINGUISTIC_TYPE_REF="default-lt" TIER_ID="${escapeAttribute(name)}">
${intervals.map(annotation).join('')}  </TIER>\n`;

  return `  <TIME_ORDER>\n${order.map(slot).join('')}  </TIME_ORDER>\n${tiers.map(tier).join('')}`;
}

export const elan: OutputFormat = {
  title: 'ELAN',
  extension: '.eaf',
  mediaType: 'application/xml',
  shareable: false,
  write(result, { regions, media = mediaBeside(result.file) } = {}) {
    const tiers = tiersOf(result, regions);
    const annotationCount = tiers.reduce((count, { intervals }) => count + intervals.length, 0);
    // ELAN takes what follows "file://" for a path, and does not decode percent signs.
    const [absolute, relative] = [media.absolute, media.relative].map((url) =>
      escapeAttribute(/^https?:/.test(url) ? url : unescapeWord(url)),
    );
    const urls = `MEDIA_URL="${absolute}" RELATIVE_MEDIA_URL="${relative}"`;
    return `<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="Overtalk" DATE="${DATE}" FORMAT="3.0" VERSION="3.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
    <MEDIA_DESCRIPTOR ${urls} MIME_TYPE="${mediaTypeOf(result.file)}"/>
    <PROPERTY NAME="lastUsedAnnotationId">${annotationCount}</PROPERTY>
  </HEADER>
${writeAnnotations(tiers)}  <LINGUISTIC_TYPE GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="default-lt" TIME_ALIGNABLE="true"/>
</ANNOTATION_DOCUMENT>
`;
  },
};
