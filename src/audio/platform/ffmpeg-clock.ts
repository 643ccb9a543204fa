// ffmpeg's samples come without timestamps, so it fills pauses with silence. But it holds all of a pause in memory,
// and drops audio where a clock runs back. So a filter takes those jumps out of the clock, and prints them for us.
import { type Block, delayed, endOf, isPause, JITTER_SECONDS } from '../track.ts';

/** What is left of a long pause. It is longer than a block, so the rest can go between two blocks of silence. */
const FILLED_SECONDS = 40;
/** Timestamps that run back by less than this are jitter. */
const NEW_CLOCK_SECONDS = 1;

/** Prints two numbers for the first frame and for each jump: the frame's time, and the seconds taken out before it. */
const SHORTEN_JUMPS = [
  // The variables are 0: how late this frame is, 1: the output's clock, 2: seconds taken out now, and 3: in all.
  'if(not(N), st(1, T))',
  'st(0, T - ld(3) - ld(1))',
  `st(2, if(lt(ld(0), -${NEW_CLOCK_SECONDS}), ld(0), if(gt(ld(0), ${FILLED_SECONDS}), ld(0) - ${FILLED_SECONDS})))`,
  'if(ld(2) + not(N), print(T, 24); print(ld(2), 24))',
  'st(3, ld(3) + ld(2))',
  `st(0, ld(1) + if(gt(ld(0), ${JITTER_SECONDS}), ld(0) - ld(2)))`,
  'st(1, ld(0) + NB_SAMPLES / SAMPLE_RATE)',
  'ld(0) / TB',
].join('; ');

export const KEEP_TIME = `asetpts='${SHORTEN_JUMPS}',aresample=async=1:min_hard_comp=${JITTER_SECONDS / 2}`;
/** For bare AAC, whose timestamps ffmpeg makes up, and gets wrong after a change of rate. */
export const COUNT_SAMPLES = `asetpts='if(N, 0, print(T, 24); print(0, 24)); PTS'`;

/** Gives blocks of ffmpeg's output their times from `origin` on the container's clock. `printed` grows meanwhile. */
export async function* onClock(blocks: AsyncIterable<Block>, printed: number[], origin: number): AsyncGenerator<Block> {
  const [first = origin] = printed.splice(0, 1);
  let offset = first < origin || isPause(first - origin) ? first - origin : 0;
  /** A time on the container's clock, less this, is one in ffmpeg's output. */
  let shift = first;
  for await (const block of blocks) {
    // The first frame's second number stays in front.
    while (
      printed.length >= 3 &&
      printed[1] - printed[2] - shift < Math.max(endOf(block), block.time + FILLED_SECONDS)
    ) {
      const [, seconds] = printed.splice(1, 2);
      shift += seconds;
      if (isPause(seconds)) offset += seconds;
    }
    yield delayed(block, offset);
  }
}
