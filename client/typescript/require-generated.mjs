import { existsSync } from 'node:fs';

if (!existsSync('src/generated')) {
  console.error(
    "This folder lacks its generated files. Use the build's packages/typescript instead.",
  );
  process.exit(1);
}
