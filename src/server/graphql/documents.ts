import { type DocumentNode, type GraphQLSchema, getOperationAST } from 'graphql';
import { LRUCache } from 'lru-cache';
import { documentBytes } from '../limits/document-bytes.ts';
import { Operation, type OperationOptions } from './operation.ts';

const MAX_BYTES = 16 * 1024 * 1024;

interface Validated {
  /** Apollo's key for it. */
  readonly key: string;
  readonly document: DocumentNode;
  /** By the request's `operationName`. */
  readonly operations: Map<string | undefined, Operation>;
}

/** The documents that Apollo has validated lately, by their text. */
export class Documents {
  readonly schema: GraphQLSchema;
  readonly #options: OperationOptions;
  /** From Apollo's key, which is a hash of the text, to the text. */
  readonly #sources = new Map<string, string>();
  readonly #validated = new LRUCache<string, Validated>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ document }) => documentBytes(document),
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

  constructor(options: OperationOptions) {
    this.schema = options.schema;
    this.#options = options;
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
    const rootType = definition && this.schema.getRootType(definition.operation);
    return rootType ? new Operation(this.#options, document, definition) : undefined;
  }
}
