/**
 * Lets concurrent callers share a read, but only one that begins after they asked: a read that is
 * already under way may have missed the very commit that they are asking about.
 */
export function sharedRead<T>(read: () => Promise<T>): () => Promise<T> {
  let current: Promise<T> | undefined;
  let next: Promise<T> | undefined;

  function begin(): Promise<T> {
    next = undefined;
    current = read().finally(() => {
      current = undefined;
    });
    return current;
  }

  return () => {
    if (next) return next;
    if (!current) return begin();
    next = current.then(begin, begin);
    return next;
  };
}
