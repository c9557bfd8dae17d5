// Wraps the skill loader of deepagents. Its model reads a skill's file itself, so the body is the file.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { listSkills } from "deepagents";

type Request = { op: string; workdir: string; home: string };
let skills: { name: string; description: string; body: string }[] = [];

function answer({ op, workdir, home }: Request): object {
  switch (op) {
    case "open":
      skills = listSkills({
        projectSkillsDir: `${workdir}/.agents/skills`,
        userSkillsDir: `${home}/.agents/skills`,
      }).map(({ name, description, path }) => ({ name, description, body: readFileSync(path, "utf8") }));
      return { ok: true };
    case "list":
      return { ok: true, skills };
    default:
      return { ok: false, error: { code: "unknown-op" } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
