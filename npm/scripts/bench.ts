// Compares a message through the client with a bare line's round trip to `skillcue serve`. Run `npm run bench`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { open } from "../src/index.js";
import { binary } from "../test/program.js";

const workdir = fileURLToPath(new URL("../../../examples/project", import.meta.url));
const options = { workdir, home: workdir };
const [turns, calls] = [11, 2000];

// The bare side writes ready bytes and waits for a line break. It neither encodes nor decodes.
const child = spawn(binary, ["serve"]);
let answered: (reply: Buffer) => void;
child.stdout.on("data", (chunk: Buffer) => {
  if (chunk.includes(10)) answered(chunk);
});
const encode = (request: object) => Buffer.from(JSON.stringify(request) + "\n");
const bare = (line: Buffer) =>
  new Promise<Buffer>((resolve) => {
    answered = resolve;
    child.stdin.write(line);
  });

async function microseconds(call: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  for (let i = 0; i < calls; i++) await call();
  return ((performance.now() - start) * 1000) / calls;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

await bare(encode({ op: "open", ...options }));
const skills = await open({ binary, ...options });
const conv = await skills.conversation();
for (const [text, fires] of [["hello there", 0], ["déploie ceci avec docker", 1]] as const) {
  const preview = fires > 0; // or it would fire only once
  const line = encode({ op: "message", text, preview });
  assert.equal((await conv.message(text, { preview })).fired.length, fires);
  assert.match((await bare(line)).toString(), /^\{"ok":true/);
  const [times, ratios]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    const time = await microseconds(() => conv.message(text, { preview }));
    times.push(time);
    ratios.push(time / (await microseconds(() => bare(line))));
  }
  console.log(`a message that fires ${fires}: ${median(ratios).toFixed(2)} bare lines, ${median(times).toFixed(0)} µs`);
}
child.stdin.end();
await skills.close();
