#!/usr/bin/env node
// What `npx skillcue` runs. It starts the program, and ends as the program ends.
import { spawn } from "node:child_process";
import { binaryPath } from "./binary.js";

function fail(error: unknown): never {
  console.error(`skillcue: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(1); // not 2, by which a hook blocks the user's prompt
}

try {
  const child = spawn(binaryPath(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    // On Windows the console tells the program itself, and kill would not let it clean up.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 1;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
} catch (error) {
  fail(error);
}
