// Wraps the skill loader of the coding agent pi.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { DefaultResourceLoader, formatSkillsForPrompt, stripFrontmatter } from "@mariozechner/pi-coding-agent";
import type { Skill } from "@mariozechner/pi-coding-agent";

type Request = { op: string; workdir: string; home: string };
let skills: Skill[] = [];
const body = (skill: Skill): string => stripFrontmatter(readFileSync(skill.filePath, "utf8"));

async function answer({ op, workdir, home }: Request): Promise<object> {
  switch (op) {
    case "open": {
      process.env.HOME = home;
      const loader = new DefaultResourceLoader({ cwd: workdir, agentDir: `${home}/.pi/agent`, noExtensions: true });
      await loader.reload();
      skills = loader.getSkills().skills;
      return { ok: true };
    }
    case "list":
      return { ok: true, skills: skills.map((s) => ({ name: s.name, description: s.description, body: body(s) })) };
    case "system":
      return { ok: true, text: formatSkillsForPrompt(skills) };
    default:
      return { ok: false, error: { code: "unknown-op" } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await answer(JSON.parse(line))));
}
