import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { generateText, stepCountIs, streamText, tool, type ModelMessage } from "ai";
import { z } from "zod";
import { withSkills } from "../src/ai.js";
import { scripted, type Answer } from "./model.js";
import { opened, project } from "./project.js";

// The project of package chattest, whose script every adapter plays.
const texts = {
  always: "Run make check.",
  listed: "Reviews the branch {name}.",
  keyword: "Pin every base image.",
  rule: "Never edit a shipped migration.",
  held: "Check the changelog first.",
  invoked: "Go through the checklist.",
};
const review = `---\nname: review\ndescription: ${texts.listed}\n---\n${texts.invoked}`;
const files = {
  "db/1.sql": "",
  "AGENTS.md": texts.always,
  ".agents/skills/migrations.md": `---\npaths: ["db/*.sql"]\n---\n${texts.rule}`,
  ".agents/skills/containers/SKILL.md": `---\ndescription: Images.\ntriggers: [docker]\n---\n${texts.keyword}`,
  ".agents/skills/review/SKILL.md": review,
  ".agents/skills/tags.md": `---\ndescription: How to tag.\ntrigger-before: Bash(git tag *)\n---\n${texts.held}`,
};
const script = JSON.parse(readFileSync(new URL("../../../chat/chattest/script.json", import.meta.url), "utf8")) as {
  summary?: string;
  typed: string;
  answers: (Answer & { sees: Record<string, number>; tags: number })[];
}[];

const tagged = "Tagged v1.";
const tools = {
  read: tool({ inputSchema: z.object({ path: z.string() }), execute: () => ({ lines: 0 }) }),
  bash: tool({ inputSchema: z.object({ command: z.string() }), execute: () => tagged }),
};
const call = (id: string, tool: string, input: object) => ({ id, tool, input: JSON.stringify(input) });
const tag = (id: string) => ({ calls: [call(id, "bash", { command: "git tag v1" })] });
const count = (prompt: unknown, text: string) => JSON.stringify(prompt).split(text).length - 1;
const copies = (prompt: unknown) =>
  Object.fromEntries(Object.entries(texts).flatMap(([k, v]) => (count(prompt, v) ? [[k, count(prompt, v)]] : [])));

/** Each takes one turn, and returns the new messages. */
const runs = {
  generateText: async (options: Parameters<typeof generateText>[0]) => (await generateText(options)).response.messages,
  async streamText(settings: Parameters<typeof streamText>[0]) {
    const result = streamText({ ...settings, onError: () => undefined });
    for await (const part of result.fullStream) if (part.type === "error") throw part.error;
    return (await result.response).messages;
  },
};
const stopWhen = stepCountIs(10);

for (const [name, run] of Object.entries(runs)) {
  for (const between of ["nothing", "a save", "a reload"]) {
    test(`${name} gives the model each text once, with ${between} between turns`, async (t) => {
      const skills = await opened(t, project(t, files));
      let chat = await skills.chat();
      let history: ModelMessage[] = [];
      for (const { summary, typed, answers } of script) {
        if (between === "a save") chat = await skills.chat({ state: await chat.save() });
        if (between === "a reload") await skills.reload();
        if (summary) history = [{ role: "user", content: summary, providerOptions: { skillcue: { summary: true } } }];
        const { model, prompts } = scripted(answers);
        const messages: ModelMessage[] = [...history, { role: "user", content: typed }];
        const turn = run({ ...(await withSkills(chat, { model, tools })), system: "Be brief.", messages, stopWhen });
        if (answers.at(-1)?.text) history = [...messages, ...(await turn)];
        else await assert.rejects(turn, /the request fails/);
        assert.deepEqual(
          prompts.map((prompt) => [copies(prompt), count(prompt, tagged), count(prompt, "Be brief.")]),
          answers.map(({ sees, tags }) => [sees, tags, 1]),
        );
      }
      assert.equal(count(history, texts.keyword) + count(history, texts.rule), 0);
    });
  }

  test(`${name} holds a call before it asks for approval, and runs the approved one`, async (t) => {
    const chat = await (await opened(t, project(t, files))).chat();
    const bash = tool({
      inputSchema: z.object({ command: z.string() }),
      needsApproval: true,
      async *execute() {
        yield await Promise.resolve("Tagging.");
        yield tagged;
      },
    });
    const { model, prompts } = scripted([tag("1"), tag("2"), { text: "Done." }]);
    const settings = { ...(await withSkills(chat, { model, tools: { bash } })), stopWhen };
    const messages: ModelMessage[] = [{ role: "user", content: "Tag it." }];
    const added = await run({ ...settings, messages });
    const parts = added.flatMap((m) => (m.role === "assistant" && Array.isArray(m.content) ? m.content : []));
    const [request, ...others] = parts.filter((part) => part.type === "tool-approval-request");
    assert.ok(request);
    assert.deepEqual([request.toolCallId, others], ["2", []]);
    const approval = { type: "tool-approval-response", approvalId: request.approvalId, approved: true } as const;
    await run({ ...settings, messages: [...messages, ...added, { role: "tool", content: [approval] }] });
    assert.deepEqual([count(prompts[2], texts.held), count(prompts[2], tagged)], [1, 1]);
  });

  test(`${name} puts a body after its result under claude-code, and tells the model of a wrong name`, async (t) => {
    const options = project(t, { ".claude/skills/review/SKILL.md": review });
    const chat = await (await opened(t, { ...options, profile: "claude-code" })).chat();
    const calls = [call("1", "Skill", { skill: "review" }), call("2", "Skill", { skill: "absent" })];
    const { model, prompts } = scripted([{ calls }, { text: "Done." }]);
    await run({ ...(await withSkills(chat, { model })), prompt: "Look.", stopWhen });
    const [results, body] = prompts[1]?.slice(-2) ?? [];
    assert.deepEqual(copies(prompts[1]), { listed: 1, invoked: 1 });
    assert.deepEqual([count(results, "error-text"), body?.role, count(body, texts.invoked)], [1, "user", 1]);
  });
}

test("a rule that a UI has masked as an error still reaches the model", async (t) => {
  const chat = await (await opened(t, project(t, files))).chat();
  const { model, prompts } = scripted([tag("1"), { text: "Done." }]);
  const settings = await withSkills(chat, { model, tools });
  const messages: ModelMessage[] = [{ role: "user", content: "Tag it." }];
  const [answer] = await runs.generateText({ ...settings, messages });
  assert.ok(answer);
  const output = { type: "error-text", value: "An error occurred." } as const;
  const masked = { type: "tool-result", toolCallId: "1", toolName: "bash", output } as const;
  messages.push(answer, { role: "tool", content: [masked] });
  await generateText({ ...settings, messages });
  assert.equal(count(prompts[1], texts.held), 1);
});

test("a fork starts afresh, and a selection applies to the next request", async (t) => {
  const chat = await (await opened(t, project(t, files))).chat();
  const { model, prompts } = scripted([{ text: "A." }, { text: "B." }]);
  const fork = await chat.fork();
  await chat.select({ selected: [] });
  for (const each of [fork, chat]) await generateText({ ...(await withSkills(each, { model })), prompt: "Hi." });
  assert.deepEqual(prompts.map((prompt) => count(prompt, texts.listed)), [1, 0]);
});

test("a tool that has the skill tool's name is refused", async (t) => {
  const chat = await (await opened(t, project(t, files))).chat();
  const taken = withSkills(chat, { model: scripted([]).model, tools: { invoke_skill: tools.read } });
  await assert.rejects(taken, /already has a tool called "invoke_skill"/);
});
