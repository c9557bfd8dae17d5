// Skills for Vercel's AI SDK. This file only translates: the process follows the history, and says what to add.
import { jsonSchema, wrapLanguageModel, type LanguageModelMiddleware, type Tool, type ToolSet } from "ai";
import { answer, withAdditions, type Part } from "./ai-prompt.js";
import type { Chat } from "./chat.js";

type Model = Parameters<typeof wrapLanguageModel>[0]["model"];

/**
 * Returns the model and the tools to pass to `generateText`, `streamText` or an agent. What skills add
 * reaches the model alone, and never enters your messages. The tools also include the skill tool.
 */
export async function withSkills<Tools extends ToolSet = ToolSet>(
  chat: Chat,
  { model, tools }: { model: Model; tools?: Tools },
): Promise<{ model: Model; tools: Tools }> {
  const all: ToolSet = {};
  for (const [name, tool] of Object.entries(tools ?? {})) all[name] = holdable(chat, name, tool);
  for (const { name, description, schema } of await chat.tools(Object.keys(all))) {
    const execute = (input: unknown) => chat.run({ tool: name, input });
    all[name] = { type: "dynamic", description, inputSchema: jsonSchema(schema), execute };
  }
  return { model: wrapLanguageModel({ model, middleware: middleware(chat) }), tools: all as Tools };
}

function middleware(chat: Chat): LanguageModelMiddleware {
  return {
    specificationVersion: "v3",
    transformParams: async ({ params }) => ({ ...params, prompt: await withAdditions(chat, params.prompt) }),
    async wrapGenerate({ doGenerate }) {
      const result = await doGenerate();
      await chat.reply(answer(result.content));
      return result;
    },
    async wrapStream({ doStream }) {
      const result = await doStream();
      const parts: Part[] = [];
      let replied = false;
      const stream = result.stream.pipeThrough<typeof result.stream extends ReadableStream<infer P> ? P : never>(
        new TransformStream({
          async transform(part, controller) {
            parts.push(part.type === "text-delta" ? { type: "text", text: part.delta } : part);
            // The SDK acts on a call as soon as it sees it, so the answer is recorded first.
            if (!replied && (part.type === "tool-call" || part.type === "finish")) {
              replied = true;
              await chat.reply(answer(parts));
            }
            controller.enqueue(part);
          },
        }),
      );
      return { ...result, stream };
    },
  };
}

/** Returns a tool whose held calls fail with the rule as their error, and ask nobody for approval. */
function holdable(chat: Chat, name: string, tool: Tool): Tool {
  const { execute, needsApproval = false } = tool;
  if (!execute) return tool;
  const held = new Map<string, string>();
  return {
    ...tool,
    // The SDK awaits this before each call. Execute could not wait, since it may have to return an iterator.
    async needsApproval(input: unknown, options) {
      const text = await chat.before({ tool: name, input });
      held.delete(options.toolCallId);
      if (text) held.set(options.toolCallId, text);
      return !text && (typeof needsApproval === "boolean" ? needsApproval : needsApproval(input, options));
    },
    execute(input, options) {
      const text = held.get(options.toolCallId);
      if (held.delete(options.toolCallId)) throw new Error(text);
      return execute.call(tool, input, options) as unknown;
    },
  };
}
