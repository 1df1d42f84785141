import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'mysql',
  schema: './src/db/tables.ts',
  out: './src/db/migrations',
});
