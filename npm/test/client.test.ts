import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { open, type Options } from "../src/index.js";
import { opened, project } from "./project.js";

const files = {
  ".agents/skills/containers.md": "---\ntriggers: [docker, café]\n---\nPin every base image.\n",
  ".agents/skills/sql.md": "---\npaths: ['db/**']\n---\nNever drop a column.\n",
  ".agents/skills/push.md": "---\ntrigger-before: ['Bash(git push *)']\n---\nTest before a push.\n",
  ".agents/skills/review/SKILL.md": "---\nname: review\ndescription: Reviews.\n---\nReview $ARGUMENTS.\n",
  ".agents/skills/review/notes.md": "Be kind.",
};

/** A project whose one skill writes down the id of the process that serves it, and then keeps that busy. */
const slow = (seconds: number) => ({
  ".agents/skills/slow/SKILL.md": `---\ndescription: Waits.\n---\n!\`echo $PPID >id; mv id pid; sleep ${seconds}\`\n`,
});
const unix = { skip: process.platform === "win32" };

async function until(what: string, holds: () => boolean): Promise<void> {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 1000, `gave up waiting until ${what}`);
    await setTimeout(20);
  }
}

async function busyServer(workdir: string): Promise<number> {
  await until("the command runs", () => existsSync(join(workdir, "pid")));
  return Number(readFileSync(join(workdir, "pid"), "utf8"));
}

/** Runs a program in which conv is an open conversation. */
function host(options: Options, body: string) {
  const script = `import { open } from ${JSON.stringify(new URL("../src/index.js", import.meta.url))};
    const conv = await (await open(${JSON.stringify(options)})).conversation(); ${body}`;
  return spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: "inherit", timeout: 60_000 });
}

test("start and end index the string", async (t) => {
  const conv = await (await opened(t, project(t, files))).conversation();
  for (const before of ["", "é ", "😀 日本語 ", "\ud83d ", "\ufeff", "a\r\n\u2028"]) {
    for (const word of ["Docker", "café"]) {
      const text = `${before}use ${word} 😀`;
      const { fired } = await conv.message(text, { preview: true });
      assert.deepEqual(fired.map(({ start, end }) => text.slice(start, end)), [word]);
    }
  }
});

test("overlapping calls get their own replies, whatever is refused between them", async (t) => {
  const skills = await opened(t, { ...project(t, files), limits: { "message-bytes": 200_000 } });
  const turn = async (i: number) => {
    const conv = await skills.conversation();
    const args = String(i) + "é".repeat(i * 2000); // a reply then spans several reads
    const [first, , , second, review] = await Promise.all([
      conv.message("docker"),
      assert.rejects(conv.message("x".repeat(300_000)), { code: "over-limit" }),
      assert.rejects(conv.invoke({ name: "absent" }), { name: "SkillcueError", code: "unknown-skill" }),
      conv.message("docker"),
      conv.invoke({ name: "review", args }),
    ]);
    assert.deepEqual([first.fired.length, second.fired.length, review.body.trim()], [1, 0, `Review ${args}.`]);
  };
  await Promise.all(Array.from({ length: 20 }, (_, i) => turn(i)));
});

test("each method reaches its op", async (t) => {
  const options = project(t, files);
  const skills = await opened(t, { ...options, tools: [{ names: "run", access: "shell", keys: "line" }] });
  assert.deepEqual(skills.diagnostics, []);
  const conv = await skills.conversation();
  assert.equal((await conv.system()).blocks[0]?.placement, "system-prompt");
  assert.match((await conv.touch("db/a.sql")).text, /Never drop/);
  assert.deepEqual((await conv.before([{ tool: "run", input: { line: "git push origin" } }])).held, [true]);
  assert.equal((await conv.tool()).useful, true);
  await assert.rejects(conv.parseCall({}), { code: "bad-request" });
  assert.match((await conv.invoke(await conv.parseCall({ name: "review" }))).text, /Review/);
  assert.equal((await conv.read("review", "notes.md")).text, "Be kind.");
  assert.equal((await conv.explain({ text: "docker", skill: "containers" })).skills[0]?.fired, true);
  await conv.message("docker");
  assert.equal((await (await skills.conversation(await conv.save())).message("docker")).text, "");
  assert.match((await (await conv.fork()).message("docker")).text, /Pin/);
  await conv.undo();
  assert.match((await conv.message("docker")).text, /Pin/);
  assert.deepEqual((await conv.compact()).restored, ["review"]);

  writeFileSync(join(options.workdir, ".agents/skills/late.md"), "---\ntriggers: [late]\n---\nNew.\n");
  await skills.reload();
  assert.ok((await skills.list()).skills.some((skill) => skill.name === "late"));
  assert.match((await conv.message("late", { preview: true })).text, /New/);
  await conv.select({ selected: [] });
  await conv.close();
  await assert.rejects(conv.system(), { code: "no-conversation" });
});

test("close lets waiting calls finish, and refuses later ones", async (t) => {
  const skills = await open(project(t, files));
  const conv = await skills.conversation();
  const [result] = await Promise.all([conv.message("docker"), skills.close(), skills.close()]);
  assert.match(result.text, /Pin/);
  await assert.rejects(conv.message("docker"), { code: "closed" });
});

test("open says why it fails", async (t) => {
  const options = project(t, files);
  await assert.rejects(open({ ...options, workdir: join(options.workdir, "absent") }), { code: "open-failed" });
  await assert.rejects(open({ binary: join(options.workdir, "absent") }), /cannot run skillcue.*ENOENT/);
  await assert.rejects(open({ ...options, limits: { "message-bytes": -1 } }), /code 2\n.*message-bytes/s);
  await assert.rejects(open(), /The package @skillcue\/.* is missing/);
});

test("if the process dies, waiting and later calls reject", unix, async (t) => {
  const options = project(t, slow(5));
  const conv = await (await opened(t, { ...options, allow_commands: true })).conversation();
  const death = { code: "process-failed", message: /ended with SIGKILL/ };
  const waiting = [conv.invoke({ name: "slow" }), conv.message("docker")].map((call) => assert.rejects(call, death));
  process.kill(await busyServer(options.workdir), "SIGKILL");
  await Promise.all(waiting);
  await assert.rejects(conv.system(), death);
});

test("a host that forgets to close gets its replies, and exits", async (t) => {
  const child = host(project(t, files), `process.exitCode = 6 + (await conv.message("docker")).fired.length;`);
  assert.deepEqual(await once(child, "exit"), [7, null]);
});

test("a busy process does not outlive a host that is killed", unix, async (t) => {
  const options = project(t, slow(100));
  const limits = { "command-seconds": 100 };
  const child = host({ ...options, allow_commands: true, limits }, `await conv.invoke({ name: "slow" });`);
  const pid = await busyServer(options.workdir);
  child.kill("SIGKILL");
  await until("the process has ended", () => {
    // In a container, nobody may collect the exit code of an orphan. It then stays listed, as Z.
    const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
    assert.ifError(error);
    return /^\s*(Z|$)/.test(stdout);
  });
});

test("a project in memory needs no folder, and a conversation has its own variables", async (t) => {
  const greeting = { ".agents/skills/greet/SKILL.md": "---\ndescription: Greets.\n---\nHello, ${WHO}.\n" };
  const { binary, workdir } = project(t, {});
  const skills = await opened(t, { binary, workdir, files: { ...files, ...greeting } });
  const conv = await skills.conversation();
  await conv.configure({ variables: { WHO: "Tidepool" } });
  assert.match((await conv.touch("db/a.sql")).text, /Never drop a column/);
  assert.match(JSON.stringify(await conv.invoke({ name: "greet" })), /Hello, Tidepool/);
});
