// Translates between the AI SDK's prompt and a chat's messages.
import type { LanguageModelMiddleware } from "ai";
import { encodeCall, type Chat, type Message } from "./chat.js";
import type { ToolCall } from "./types.js";

type Prompt = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"]["prompt"];
type Turn = Prompt[number];
type Output = Extract<Extract<Turn, { role: "tool" }>["content"][number], { type: "tool-result" }>["output"];

/** A part of a message, of an answer or of a stream. */
export interface Part extends Partial<Record<"providerOptions" | "providerMetadata", Record<string, unknown>>> {
  type: string;
  text?: string;
  toolCallId?: string;
}

const textsOf = (parts: Part[]) => parts.flatMap(({ type, text }) => (type === "text" && text ? [text] : []));
const asParts = (texts: string[]) => texts.map((text) => ({ type: "text" as const, text }));

/** Describes the model's answer. Its first call identifies it, as a stream may not have gone further. */
export function answer(parts: Part[]): Message {
  const firstCall = parts.find((part) => part.type === "tool-call");
  const thoughts = parts.filter((part) => part.type.startsWith("reasoning"));
  const signed = thoughts.some((part) => (part.providerMetadata ?? part.providerOptions)?.anthropic);
  return { role: "assistant", identity: [firstCall?.toolCallId ?? textsOf(parts).join("")], signed };
}

/** Returns the prompt with all that the chat adds to it. */
export async function withAdditions(chat: Chat, prompt: Prompt): Promise<Prompt> {
  const calls = new Map<string, ToolCall>();
  const described = prompt.map((turn) => describe(turn, calls));
  const plan = await chat.sync(described.filter((message) => message !== undefined));
  const inserted = (at: number) => asParts(plan.insert[at] ?? []).map((p): Turn => ({ role: "user", content: [p] }));
  const out: Prompt = [];
  let at = 0;
  for (const [i, turn] of prompt.entries()) {
    if (!described[i]) {
      out.push(turn);
      continue;
    }
    out.push(...inserted(at), appended(turn, plan.append[at] ?? []));
    at++;
  }
  out.push(...inserted(at));
  return withSystem(out, plan.system);
}

/** Describes a turn that the chat follows. It notes the model's calls in calls, for their results. */
function describe(turn: Turn, calls: Map<string, ToolCall>): Message | undefined {
  const summary = turn.providerOptions?.skillcue?.summary === true;
  switch (turn.role) {
    case "system":
      return summary ? { role: "user", identity: [turn.content], summary } : undefined;
    case "user": {
      const texts = textsOf(turn.content);
      return { role: "user", identity: texts, typed: texts.join("\n"), summary };
    }
    case "assistant": {
      for (const part of turn.content) {
        if (part.type === "tool-call") calls.set(part.toolCallId, { tool: part.toolName, input: part.input });
      }
      return { ...answer(turn.content), summary };
    }
    case "tool": {
      const results = turn.content.filter((part) => part.type === "tool-result");
      if (results.length === 0) return undefined;
      const ran = results.filter((result) => result.output.type !== "execution-denied");
      return {
        role: "results",
        identity: results.map((result) => result.toolCallId),
        calls: ran.flatMap((result) => calls.get(result.toolCallId) ?? []).map(encodeCall),
        holds: results.map((result) => outputText(result.output)),
      };
    }
  }
}

function outputText(output: Output): string {
  if (output.type === "execution-denied") return output.reason ?? "Tool execution denied.";
  if (output.type === "content") return textsOf(output.value).join("\n");
  return output.type === "text" || output.type === "error-text" ? output.value : JSON.stringify(output.value);
}

/** Returns a copy of a turn that ends with texts. Among results, the last takes them. */
function appended(turn: Turn, texts: string[]): Turn {
  if (texts.length === 0 || turn.role === "assistant") return turn;
  if (turn.role === "system") return { ...turn, content: [turn.content, ...texts].join("\n\n") };
  if (turn.role === "user") return { ...turn, content: [...turn.content, ...asParts(texts)] };
  const last = turn.content.findLast((part) => part.type === "tool-result");
  const longer = (output: Output): Output => {
    if (output.type === "content") return { ...output, value: [...output.value, ...asParts(texts)] };
    const value = [outputText(output), ...texts].join("\n\n");
    if (output.type === "execution-denied") return { ...output, reason: value };
    return { ...output, type: output.type.startsWith("error") ? "error-text" : "text", value };
  };
  return { ...turn, content: turn.content.map((p) => (p === last ? { ...last, output: longer(last.output) } : p)) };
}

/** Adds to the host's first system message, since some servers take only one. */
function withSystem(prompt: Prompt, blocks: string[]): Prompt {
  const [first, ...rest] = prompt;
  if (first?.role === "system") return [appended(first, blocks), ...rest];
  return blocks.length > 0 ? [{ role: "system", content: blocks.join("\n\n") }, ...prompt] : prompt;
}
