/** The part of the package that we use. It ships no types. */
declare module 'bloomfilter' {
  export class BloomFilter {
    static withTargetError(keys: number, falsePositiveRate: number): BloomFilter;
    add(key: string): void;
    test(key: string): boolean;
  }
}
