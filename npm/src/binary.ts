import { createRequire } from "node:module";

/** Returns the path of the skillcue program, which comes in a package of its own for each platform. */
export function binaryPath(): string {
  const name = `@skillcue/${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "skillcue.exe" : "skillcue";
  try {
    return createRequire(import.meta.url).resolve(`${name}/${file}`);
  } catch (cause) {
    const remedy = "Install skillcue again on this machine, with its optional dependencies";
    const platforms = "Linux, macOS and Windows, on x64 and arm64";
    throw new Error(`The package ${name} is missing. ${remedy}. There is one for ${platforms}.`, { cause });
  }
}
