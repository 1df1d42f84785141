const SLOTS = 1 << 16;

/**
 * Remembers, in a fixed 256 KiB, fingerprints of the requests seen lately. A request that never
 * repeats costs one hash and takes no room in the memo. A mistake either way costs only time.
 */
export class Doorkeeper {
  readonly #fingerprints = new Int32Array(SLOTS);

  /** Notes the request, and says whether it had been seen before. */
  recurs(request: string): boolean {
    const fingerprint = hash(request);
    const slot = (fingerprint >>> 16) & (SLOTS - 2);
    const slots = this.#fingerprints;
    if (slots[slot] === fingerprint || slots[slot + 1] === fingerprint) return true;
    // Either of two slots, or two requests that share one could put each other out for ever.
    slots[Math.random() < 0.5 ? slot : slot + 1] = fingerprint;
    return false;
  }
}

/** FNV-1a, with a last multiplication that carries the final characters into the high bits. */
function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(state ^ (state >>> 15), 0x85ebca6b);
}
