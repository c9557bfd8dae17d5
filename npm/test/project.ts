import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { open, type Options, type Skills } from "../src/index.js";
import { binary } from "./program.js";

/** Writes a project that lasts as long as the test, and returns the options that open it. */
export function project(t: TestContext, files: Record<string, string>): Options & { workdir: string } {
  const top = mkdtempSync(join(tmpdir(), "skillcue-"));
  t.after(() => rmSync(top, { recursive: true }));
  const [workdir, home] = [join(top, "project"), join(top, "home")];
  mkdirSync(home);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workdir, path)), { recursive: true });
    writeFileSync(join(workdir, path), text);
  }
  return { binary, workdir, home };
}

/** Opens skills that last as long as the test. */
export async function opened(t: TestContext, options: Options): Promise<Skills> {
  const skills = await open(options);
  t.after(() => skills.close());
  return skills;
}
