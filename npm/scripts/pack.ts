// Usage: node pack.js VERSION FOLDER [SYSTEM/ARCH PROGRAM]...
//
// Writes the tarball of skillcue to FOLDER, and one for each program. scripts/release runs it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const [version = "", out = "", ...programs] = process.argv.slice(2);
const root = fileURLToPath(new URL("../../..", import.meta.url));
const source = JSON.parse(readFileSync(join(root, "npm/package.json"), "utf8")) as Record<string, unknown>;
const nodeNames: Partial<Record<string, string>> = { windows: "win32", amd64: "x64", "386": "ia32" };

/** Packs a manifest with files, given as a map from the path in the package to the path on disk. */
function pack(manifest: object, files: Record<string, string>): void {
  const folder = mkdtempSync(join(tmpdir(), "skillcue-"));
  try {
    writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version }, null, 2) + "\n");
    for (const [to, from] of Object.entries({ ...files, LICENSE: join(root, "LICENSE") })) {
      cpSync(from, join(folder, to), { recursive: true });
    }
    execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", out], { cwd: folder });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const optionalDependencies: Record<string, string> = {};
while (programs.length > 0) {
  const [target = "", program = ""] = programs.splice(0, 2);
  const [os, cpu] = target.split("/").map((name) => nodeNames[name] ?? name);
  const name = `@skillcue/${os}-${cpu}`;
  optionalDependencies[name] = version;
  const manifest = {
    name,
    description: `The skillcue program for ${os} on ${cpu}`,
    license: source.license,
    repository: source.repository,
    os: [os],
    cpu: [cpu],
    // Hooks call this link, which needs no Node and has the same path on every platform.
    bin: { "skillcue-native": basename(program) },
    preferUnplugged: true, // Yarn cannot run a program from inside an archive
  };
  pack(manifest, { [basename(program)]: program });
}
pack(
  { ...source, optionalDependencies, private: undefined, scripts: undefined, devDependencies: undefined },
  { dist: join(root, "npm/build/src"), "README.md": join(root, "docs/typescript.md") },
);
