import { InvalidArgumentError } from 'commander';

export interface Shard {
  /** From 0. */
  index: number;
  count: number;
}

/** Shard n is shard 0, so that schedulers which count from 0 and from 1 both cover everything once. */
export function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(count >= 1 && index <= count)) throw new InvalidArgumentError('Expected i/n with i at most n, such as 2/8.');
  return { index: (index + count - 1) % count, count };
}

export const inShard = <Item>(items: readonly Item[], shard: Shard | undefined): readonly Item[] =>
  shard ? items.filter((_, index) => index % shard.count === shard.index) : items;

/** Keeps apart the files that shards write side by side, such as "-2-of-8". */
export const shardSuffix = (shard: Shard | undefined): string => (shard ? `-${shard.index + 1}-of-${shard.count}` : '');
