import { type DocumentNode, getOperationAST } from 'graphql';
import { LRUCache } from 'lru-cache';
import { type Engine, Operation } from './operation.ts';

const MAX_BYTES = 16 * 1024 * 1024;
/** A parsed document keeps every token, and has about one node and one location for each. */
const BYTES_PER_TOKEN = 400;

interface Validated {
  readonly document: DocumentNode;
  /** By the request's `operationName`. */
  readonly operations: Map<string | undefined, Operation>;
}

/** The documents that Apollo has validated lately, by their text. */
export class Documents {
  readonly #engine: Engine;
  /** Apollo asks by a hash of the text. */
  readonly #sources = new Map<string, string>();
  readonly #validated = new LRUCache<string, Validated & { readonly key: string }>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ document }, source) =>
      2 * source.length + BYTES_PER_TOKEN * countTokens(document),
    dispose: ({ key }) => this.#sources.delete(key),
  });

  /** Apollo's `documentStore`. It stores a document only once it has found it valid. */
  readonly store = {
    get: async (key: string): Promise<DocumentNode | undefined> =>
      this.#validated.get(this.#sources.get(key) ?? '')?.document,
    set: async (key: string, document: DocumentNode): Promise<void> => {
      const source = document.loc?.source.body ?? '';
      this.#validated.set(source, { key, document, operations: new Map() });
      if (this.#validated.has(source)) this.#sources.set(key, source);
    },
    delete: async (key: string): Promise<boolean> =>
      this.#validated.delete(this.#sources.get(key) ?? ''),
  };

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  has(source: string): boolean {
    return this.#validated.has(source);
  }

  /** Undefined unless the document is known to be valid, and the name picks one operation of it. */
  find(source: string, operationName: string | undefined): Operation | undefined {
    const validated = this.#validated.get(source);
    if (!validated) return undefined;
    let operation = validated.operations.get(operationName);
    if (!operation) {
      operation = this.prepare(validated.document, operationName);
      if (operation) validated.operations.set(operationName, operation);
    }
    return operation;
  }

  prepare(document: DocumentNode, operationName: string | undefined): Operation | undefined {
    const definition = getOperationAST(document, operationName);
    const rootType = definition && this.#engine.schema.getRootType(definition.operation);
    return rootType ? new Operation(this.#engine, document, definition, rootType) : undefined;
  }
}

/** Comments are among them, so the parser's own count will not do. */
function countTokens(document: DocumentNode): number {
  let count = 0;
  for (let token = document.loc?.startToken ?? null; token; token = token.next) count++;
  return count;
}
