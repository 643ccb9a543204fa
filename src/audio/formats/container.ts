// What Matroska and MP4 share, through mediabunny.
import {
  CustomSource,
  Input,
  type InputAudioTrack,
  type InputFormat,
  Logging,
  LogLevel,
  MP4,
  QTFF,
  ReadableStreamSource,
  type Source,
} from 'mediabunny';
import { ByteReader } from '../byte-reader.ts';
import { AudioFault } from '../track.ts';
import type { AudioTrack } from '../types.ts';

Logging.level = LogLevel.Silent;

export class Container {
  readonly input: Input;
  /** Why the bytes could not be read, which is no fault of their format. */
  readError: unknown;
  /** The first byte that can be read again. A stream keeps only the chunk that was last handed over. */
  keptFrom = 0;

  /** Reads from the reader's position to byte `size`. */
  constructor(reader: ByteReader, formats: InputFormat[], size = reader.source.size) {
    this.input = new Input({ source: this.#sourceOf(reader, size), formats });
  }

  /** Audio track `number`, and a description of all the audio tracks. */
  async pick(number = 1): Promise<{ track: InputAudioTrack; audioTracks: AudioTrack[] }> {
    const all = await this.input.getAudioTracks();
    if (number > all.length) throw new AudioFault(`there is no audio track${number > 1 ? ` ${number}` : ''}`);
    return { track: all[number - 1], audioTracks: await Promise.all(all.map(describe)) };
  }

  /** Time 0 is the first sound or picture of any track, since a clock may start anywhere. */
  async origin(): Promise<number> {
    return Math.max(0, await this.input.getFirstTimestamp());
  }

  /** What to throw in place of `error`. */
  explain(error: unknown, reason: string): unknown {
    return this.readError ?? (error instanceof AudioFault ? error : new AudioFault(reason, { cause: error }));
  }

  #sourceOf(reader: ByteReader, size: number | undefined): Source {
    const { source, position } = reader;
    const fail = (error: unknown) => {
      this.readError ??= error;
      throw error;
    };
    const handleUnhandledError = () => {};
    if (size !== undefined) {
      const read = (start: number, end: number) =>
        new ByteReader({ ...source, size: position + end }, position + start).read(end - start).catch(fail);
      return new CustomSource({
        getSize: () => size - position,
        read,
        prefetchProfile: 'network',
        handleUnhandledError,
      });
    }
    const chunks = reader.chunks();
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      const { done, value } = await chunks.next().catch(fail);
      this.keptFrom = reader.position - (value?.length ?? 0);
      if (done) controller.close();
      else controller.enqueue(value);
    };
    return new ReadableStreamSource(new ReadableStream({ pull }, { highWaterMark: 0 }), { handleUnhandledError });
  }
}

async function describe(track: InputAudioTrack): Promise<AudioTrack> {
  const language = await track.getLanguageCode();
  return { name: (await track.getName()) || undefined, language: language === 'und' ? undefined : language };
}

/** The time on an MP4's clock at which an audio track ends. What is wrong with the file is for its decoder to say. */
export function findMp4End(reader: ByteReader, number?: number): Promise<number | null> {
  return new Container(reader, [MP4, QTFF])
    .pick(number)
    .then(({ track }) => track.getDurationFromMetadata())
    .catch(() => null);
}
