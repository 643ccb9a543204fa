const AUDIO =
  '3ga aac ac3 aif aifc aiff alac amr ape au awb bwf caf dts eac3 flac gsm m4a m4b mka mp2 mp3 mpga nist oga ogg opus ' +
  'rf64 snd sph spx tta voc w64 wav wave weba wma wv';
const VIDEO = '3g2 3gp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts vob webm wmv';

/** The extensions, in lower case and without the dot, that make a file in a folder a recording. */
const RECORDING_EXTENSIONS: ReadonlySet<string> = new Set(`${AUDIO} ${VIDEO}`.split(' '));

export function hasRecordingExtension(name: string): boolean {
  const dot = name.lastIndexOf('.');
  return dot >= 0 && RECORDING_EXTENSIONS.has(name.slice(dot + 1).toLowerCase());
}
