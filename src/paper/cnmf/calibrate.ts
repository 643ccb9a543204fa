// The features' size, and even the direction of the inverse variance, depend on who is enrolled. So both are
// settled on the speakers' own snippets, alone and mixed.
import { mean } from '../../dsp/arrays.ts';
import { Random } from '../../random.ts';
import { framesIn } from '../../timeline/frames.ts';
import { calibrate } from '../windowed/calibration.ts';
import { STEP } from '../windowed/frames.ts';
import { WINDOW_SECONDS } from '../windowed/window-means.ts';
import { CNMF_METHODS, type Enrolment, type EnrolmentSettings, SPEAKERS_NEEDED, type Voice } from './enrolment.ts';
import { COLUMN_OF, SpeakerEnergies } from './features.ts';
import { SNIPPET_FRAMES, unpackSnippet } from './snippets.ts';

/** Windows of one talker, and as many of two. */
const WINDOWS = 32;
const SNIPPETS_A_WINDOW = framesIn(WINDOW_SECONDS, STEP) / SNIPPET_FRAMES;

/** Sorts the voices, and sets the threshold of each method that has enough of them. */
export async function completeEnrolment(
  settings: EnrolmentSettings,
  unsorted: readonly Voice[],
  onProgress?: (fraction: number) => void,
): Promise<Enrolment> {
  const voices = unsorted.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const methods = CNMF_METHODS.filter((method) => voices.length >= SPEAKERS_NEEDED[method]);
  if (methods.length === 0) return { settings, voices, calibrations: {} };

  const speakers = new SpeakerEnergies({ settings, voices });
  const random = new Random(0);
  const order = random.shuffled(voices);
  const drawWindow = ({ snippets }: Voice) =>
    Array.from({ length: SNIPPETS_A_WINDOW }, () => unpackSnippet(random.pick(snippets.kept))).flat();
  const single: number[][][] = [];
  const mixed: number[][][] = [];
  for (let index = 0; index < WINDOWS; index++) {
    onProgress?.(index / WINDOWS);
    const talker = order[index % order.length];
    const [alone, other] = [talker, random.pick(voices.filter((voice) => voice !== talker))].map(drawWindow);
    single.push(speakers.measure(alone));
    mixed.push(speakers.measure(mixSpectra(alone, other)));
    // With many speakers this takes seconds, in which Ctrl-C must still be heard.
    await new Promise((resolve) => setTimeout(resolve));
  }

  const calibrations = methods.map((method) => {
    const featureOf = (rows: number[][]) => mean(rows.map((row) => row[COLUMN_OF[method]]));
    return [method, calibrate(single.map(featureOf), mixed.map(featureOf))];
  });
  return { settings, voices, calibrations: Object.fromEntries(calibrations) };
}

/** The powers of independent talkers add. The mixture has the level of either. */
function mixSpectra(first: Float32Array[], second: Float32Array[]): Float32Array[] {
  return first.map((row, frame) => row.map((magnitude, k) => Math.sqrt((magnitude ** 2 + second[frame][k] ** 2) / 2)));
}
