/** Where a source's files come from. */
export type Origin =
  | { repository: string; commit: string }
  | { debian: string }
  /** The folder given as `--base`. Its files are ready, so they are copied and not encoded again. */
  | 'base';

/** Sends the files that match to a place in the corpus. A file follows the first rule that it matches. */
export interface Rule {
  match: RegExp;
  /**
   * The output's path, less its extension. `$1` stands for a group of `match`, and `{speaker}` for the file's speaker
   * in the source's `speakerTables`. Clips with the same path are joined into one file.
   */
  to: string;
  /** The share of groups that training never sees. None by default. */
  heldOut?: number;
  /** What must stay together on one side of the split, written like `to`. By default a speaker, or else a file. */
  group?: string;
  /** The longest an output may be, so that no talker or track outweighs the rest. */
  maxSeconds?: number;
}

export interface Source {
  title: string;
  credit: string;
  licence: string;
  origin: Origin;
  /** Common Voice tables, whose first two columns are a speaker and a file name. */
  speakerTables?: RegExp;
  rules: Rule[];
}

/** A source's files, by their paths inside it. */
export interface FileTree {
  paths: string[];
  read(paths: string[]): Buffer[];
}
