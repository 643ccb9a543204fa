/**
 * The Huffman codes of ISO/IEC 11172-3, table B.7, by table number. Each entry is the values in two hexadecimal digits
 * and then the code's length in base 36. Entries are in the order of their codes, which therefore follow from the
 * lengths. Tables 32 and 33 code four values of one bit each.
 */
const CODES: Record<number, string> = {
  1: '113 013 102 001',
  2: '226 026 125 215 205 113 013 103 001',
  3: '226 026 125 215 205 103 112 012 002',
  5: '338 238 327 316 137 037 307 227 126 216 026 206 113 013 103 001',
  6: '337 037 236 326 306 135 315 225 025 124 214 204 013 112 103 003',
  7: `55a 45a 54a 53a 359 449 259 529 158 518 059 349 508 439 339 248 428 147 417 407 048 238 328 038 137 317 307 227
    126 215 026 206 114 013 103 001`,
  8: `55b 54b 45a 539 35a 44a 259 529 059 158 518 349 439 509 339 248 428 148 417 048 408 238 328 138 318 038 308 226
    026 206 124 214 112 013 103 002`,
  9: `559 459 358 538 549 059 448 258 528 158 517 347 437 508 048 247 427 337 407 146 416 236 326 135 315 036 306 225
    025 124 214 204 113 013 103 003`,
  10: `77b 67b 76b 57b 75b 66b 47a 74a 56a 65a 37a 73a 46a 55b 54b 63a 279 729 64a 07a 709 629 45a 35a 069 53a 44a 178
    718 369 269 25a 52a 159 519 34a 43a 168 618 608 059 509 249 429 339 049 148 418 408 238 328 038 137 317 307 227
    126 216 026 206 114 013 103 001`,
  11: `77a 67a 76a 75a 66a 47a 74a 57b 55b 56a 65a 379 739 469 45a 54a 35a 53a 278 728 649 079 717 178 708 368 638 608
    449 259 529 059 158 627 268 068 167 617 518 348 508 439 339 248 428 148 418 048 408 237 327 136 316 037 307 226
    215 124 025 205 113 013 103 002`,
  12: `77a 67a 769 579 759 669 479 749 659 568 378 739 559 278 728 468 648 178 718 079 709 368 638 458 548 448 069 059
    267 627 617 168 608 358 538 258 528 157 517 347 437 508 048 247 427 147 336 416 236 326 407 037 306 135 315 225
    124 214 025 205 004 113 013 103`,
  13: `fej fcj fdi edh ffg efg dfg eeg cfg deg bfg fbg ceg dcg afh e9h ecf ddf fag cdg bef ebf 9ff f9f eaf bdf dbf 8ff
    f8f ccf aeg 9eg 8ef 7fg 7eg f7e dae adf bcf cbf f6f 6fe e8e 5fe 9de d9e f5e e7e ace bbe 4fe f4e caf e6f f3e 3fd
    8de d8e 2fd f2d 6ee 9ce 0fd c9e 5ee abd 7de d7e 4ed c8e d6e 3ed b9d 9be aae 1fc f1c f0c bad e5d e4d 8cd 6dd e3d
    e2c 2ed 0ed 1ec e1c e0d 5dd d5d 7cd c7d 4dd 8bd b8d d4d 9ad a9d 6cd c6c 3dc d3d 7bd 2dc d2c 1dc b7c 5cd c5d 99d
    7ad c3c a7d 97d 4bc d1b 0dc d0c 8ac a8c 4cc c4c 6bc b6c 3cb 2cb c2b 5bb b5c 89c 1cb c1b 98c 0cc c0b b4c 6ac a6c
    79c 3bb b3b 88c 5ac 2bb a5c 69c a4b 78c 87c 94b 77c 76c b2a 1ba b1a 0bb b0b 96b 4ab 3ab a3b 59b 95b 2aa a2a 1aa
    a1a 0ab 68b a0a 86b 49b 93a 39b 58b 85b 67b 29a 92a 57b 75b 38a 83a 66b 47b 74b 56b 65b 73b 199 919 09a 90a 48a
    84a 72a 46b 64b 289 829 189 37a 27a 179 719 55a 07a 70a 36a 63a 45a 54a 26a 62a 35a 818 089 809 169 619 069 609
    53a 44a 259 529 059 158 518 349 439 509 249 429 339 148 417 048 408 238 328 137 317 037 307 227 126 216 026 206
    114 014 103 001`,
  15: `ffd efd fed dfd eec fdd cfd fcd ded edd bfd fbc ced ecd ddc afc fac bec ebc cdc dcc 9fc f9c eac bdc dbc 8fc f8c
    ccc 9ec e9c 7fc f7c adc dac bcc 6fc aed 0fd cbb f6b 8ec e8c 5fc 9dc f5b 7eb e7b acb cab bbb d9c 8dc 4fb f4b 3fb
    f3b d8b e6b 2fb f2b 6ec f0c 1fb f1b 9cb c9b 5eb abb bab e5b 7db d7b 4eb e4b 8cb c8b 3eb 6db d6b e3b 9bb b9b 2eb
    aab e2b 1eb e1b 0ec e0c 5db d5b 7cb c7b 4db 8bb d4a b8b 9ab a9b 6cb c6b 3db d3a d2a 2db 0db 1da 7ba b7a d1a 5cb
    d0b c5a 8aa a8a 4ca c4a 6ba b6a 99b 0cb 3ca c3a 7aa a7a a6a c0b 0bb c29 2ca 5ba b5a 1ca 89a 98a c1a 4ba b4a 6aa
    3ba 79a b39 97a 88a 2ba 5aa b29 a5a 1ba b19 b0a 69a 96a 4aa a4a 78a 87a 3aa a39 599 959 2a9 a29 1a9 a19 0aa a0a
    689 869 499 949 399 939 77a 09a 589 859 299 679 769 929 918 199 909 489 849 579 759 389 839 669 479 288 828 188
    818 749 089 809 569 659 379 739 469 278 728 648 178 558 718 079 709 368 638 458 548 268 628 168 069 609 358 617
    538 448 257 527 157 517 058 508 347 437 247 427 337 416 147 047 236 326 407 037 136 316 306 225 125 215 025 205
    113 014 104 003`,
  16: `efb feb dfb fdb cfb fcb bfb fbb afa fab 9fb f9b f8b 8fa 7fa f7a 6fa f6a ff8 5fa f5a 4f9 f49 f39 f09 3fa ceg ech
    ddh def e9f eag d9g eee edf ebf bee cde dcf dbf aee cce adf daf 7ef acf cae c9f 7df 5ee bdd f28 2f9 0f9 1f8 f18
    9ed bce cbe 8ee e8e 9de e7e bbe 8de d8e 6ee e6d 9cd abe bae e5e d7e 4ed e4e 8ce c8d 3ed 6dd d6e 9be b9e aae e1d
    d4d b8e a9e 7bd b7e d0e e3c 0ed e0d 5dd d5d 7cd c7d 4dd 8bd 9ad 6cd c6d 3dd 5cd c5d 0dc 8ad a8d 99d 4cd b6d 7ad
    3cc 5bd 89d 1cc c0c 98d 79d e2b 2ec 1ec d3c 2dc d2c d1c 3bc 97d 88d 1db c4c 6bc c3c a7c 2cb c2c b5c c1c 0cc 4bc
    b4c 6ac a6c b3b 5ac a5c 2bb b2b 1bb b1b 0bc b0c 69c 96c 4ac a4c 78c 87c a3b 3ac 59c 2ab 95c 68c a1b 86c 77c 94b
    49c 57c 67b a2a 1aa 0ab a0b 39b 93b 58b 85b 29a 92a 76b 09b 19a 91a 90b 48b 84b 75b 38b 83b 66b 28b 82a 47b 74b
    18a 81a 80a 08b 56b 37a 73a 65b 46b 27a 72a 64b 55b 07a 179 719 70a 36a 63a 45a 54a 26a 629 169 619 06a 60a 539
    35a 44a 259 529 518 159 059 349 439 509 249 429 339 148 418 049 409 238 328 137 317 038 308 227 126 216 026 206
    114 014 103 001`,
  24: `ef8 fe8 df8 fd8 cf8 fc8 bf8 fb8 fa7 af8 9f8 f97 f87 8f8 7f8 f77 6f7 f67 5f7 f57 4f7 f47 3f7 f37 2f7 f27 f17 1f8
    f08 0f9 eeb deb edb ceb ecb ddb beb ebb cdb dcb aeb eab bdb dbb ccb 9eb e9b adb dab bcb cbb 8eb e8b 9db d9b 7eb
    e7b acb ff4 cab bbb 8db d8b 0ec e0c 0db e6a 6eb 9cb c9a 5ea baa e5a abb 7db d7a e4a 8ca c8a 4eb 2eb 3ea 6da d6a
    e3a 9ba b9a aaa e2a 1ea e1a 5da d5a 7ca c7a 4da 8ba b8a d4a 9aa a9a 6ca c6a 3da d3a 2da d2a 1da 7ba b7a d1a 5ca
    c5a 8aa a8a 99a 4ca c4a 6ba b6a d0b 0cb 3ca c3a 7aa a7a 2ca c2a 5ba b5a 1ca 89a 98a c1a 4ba c0b 0bb 3ba b0b 0ab
    1aa b49 6aa a6a 79a 97a a0b 09b 90a b39 889 2ba 5aa b29 a5a 1ba b1a 69a 969 a49 4aa 78a 879 3a9 a39 599 959 2a9
    a29 a19 689 869 779 499 949 399 939 589 859 299 679 769 929 199 919 489 849 579 759 389 839 669 289 829 189 479
    749 819 08a 80a 569 659 179 07a 70a 738 379 279 728 468 648 558 718 368 638 458 548 268 628 168 618 069 609 358
    538 448 258 528 158 059 509 517 348 438 247 427 337 147 417 048 408 237 327 136 316 037 307 226 125 215 026 206
    114 014 104 004`,
  32: '0b6 0f6 0d6 0e6 076 056 095 065 035 0a5 0c5 024 014 044 084 001',
  33: '0f4 0e4 0d4 0c4 0b4 0a4 094 084 074 064 054 044 034 024 014 004',
};

/** The extra bits that follow a value of 15. Tables 16 to 23 share their codes, and so do 24 to 31. */
export const LINBITS = [...Array<number>(16).fill(0), 1, 2, 3, 4, 6, 8, 10, 13, 4, 5, 6, 7, 8, 9, 11, 13];
export const FIRST_QUADRUPLE_TABLE = 32;

const MAX_CODE_BITS = 19;
/** The bits that index a first-level table. The kernel has the same constant. */
const FIRST_BITS = 8;

/**
 * All the tables in the kernel's form, and where each begins (nowhere, for one that stands for zeros). An entry is
 * length << 8 | values, or, for a longer code, the complement of offset << 4 | bits, which names a second-level table.
 */
export function buildLookups(): { entries: Int32Array; starts: (number | undefined)[] } {
  const entries: number[] = [];
  const starts: number[] = [];
  for (const [table, text] of Object.entries(CODES)) {
    starts[Number(table)] = entries.length;
    entries.push(...buildLookup(text.split(/\s+/)));
  }
  return { entries: Int32Array.from(entries), starts: [...starts.fill(starts[16], 17, 24).fill(starts[24], 25, 32)] };
}

function buildLookup(codes: string[]): number[] {
  const first: number[] = [];
  const second: number[] = [];
  let sharing: number[] = [];
  let used = 0;
  for (const code of codes) {
    const length = Number.parseInt(code[2], 36);
    const entry = (length << 8) | Number.parseInt(code.slice(0, 2), 16);
    if (length <= FIRST_BITS) {
      repeat(first, entry, FIRST_BITS);
      continue;
    }
    sharing.push(entry);
    used += 1 << (MAX_CODE_BITS - length);
    if (used < 1 << (MAX_CODE_BITS - FIRST_BITS)) continue;
    // All the codes that begin with this entry's bits have been seen.
    const longest = Math.max(...sharing) >> 8;
    first.push(~((((1 << FIRST_BITS) + second.length) << 4) | (longest - FIRST_BITS)));
    for (const long of sharing) repeat(second, long, longest);
    sharing = [];
    used = 0;
  }
  return first.concat(second);
}

/** Adds an entry for every way in which its code can go on to `bits` bits. */
function repeat(table: number[], entry: number, bits: number): void {
  for (let count = 1 << (bits - (entry >> 8)); count > 0; count--) table.push(entry);
}
