import { fileURLToPath } from "node:url";

/** The program that `npm run program` builds. */
export const binary = fileURLToPath(new URL("../bin/skillcue", import.meta.url));
