import { type DocumentNode, getOperationAST } from 'graphql';
import { LRUCache } from 'lru-cache';
import { documentBytes } from '../limits/document-bytes.ts';
import { Operation, type OperationOptions } from './operation.ts';

const MAX_BYTES = 16 * 1024 * 1024;

interface Validated {
  readonly document: DocumentNode;
  /** By the request's `operationName`. */
  readonly operations: Map<string | undefined, Operation>;
}

/** The documents that Apollo has validated lately, by their text. */
export class Documents {
  readonly #options: OperationOptions;
  readonly #validated = new LRUCache<string, Validated>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ document }) => documentBytes(document),
  });

  constructor(options: OperationOptions) {
    this.#options = options;
  }

  /** Undefined unless the document is known to be valid, and the name picks one operation of it. */
  find(source: string, name: string | undefined): Operation | undefined {
    const validated = this.#validated.get(source);
    return validated && this.#pick(validated, name);
  }

  /** The name must pick an operation of the document. */
  add(source: string, document: DocumentNode, name: string | undefined): Operation {
    const validated = this.#validated.get(source) ?? { document, operations: new Map() };
    this.#validated.set(source, validated);
    return this.#pick(validated, name) as Operation;
  }

  #pick({ document, operations }: Validated, name: string | undefined): Operation | undefined {
    const known = operations.get(name);
    const definition = !known && getOperationAST(document, name);
    if (!definition) return known;
    const operation = new Operation(this.#options, document, definition);
    operations.set(name, operation);
    return operation;
  }
}
