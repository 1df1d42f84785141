/** Reads ids given as `7` or as the key `shop:7`, and drops repeats. */
export async function parseShopIds(texts: readonly string[]): Promise<number[]> {
  const { parseId } = await import('../../catalog/index.ts');
  const ids = texts.map((text) => {
    const id = parseId(text.replace(/^shop:/, ''));
    if (id !== undefined) return id;
    throw new Error(`Expected a shop's id, such as 7 or shop:7, but got ${JSON.stringify(text)}.`);
  });
  return [...new Set(ids)];
}
