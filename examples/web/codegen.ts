import type { CodegenConfig } from '@graphql-codegen/cli';

// Paths start at the repository's root, where npm runs its scripts.
const config: CodegenConfig = {
  schema: 'schema.graphql',
  documents: 'examples/web/src/**/*.{ts,tsx}',
  generates: {
    'examples/web/src/generated/': {
      preset: 'client',
      presetConfig: { fragmentMasking: false },
      config: {
        scalars: {
          DateTime: 'string',
          Decimal: { input: 'string | number', output: 'string' },
        },
        onlyOperationTypes: true,
        strictScalars: true,
        enumsAsTypes: true,
        useTypeImports: true,
      },
    },
  },
};

export default config;
