/** A payload that says why nothing was changed, as shopgraph's own mutations do. */
export function refuse(code: string, field: string, message: string): object {
  return { userErrors: [{ code, field: [field], message }] };
}
