import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";

type Stream = Awaited<ReturnType<MockLanguageModelV3["doStream"]>>["stream"];
type StreamPart = Stream extends ReadableStream<infer Part> ? Part : never;

/** A text, or tool calls. With neither, the request fails. */
export interface Answer {
  text?: string;
  calls?: { id: string; tool: string; input: string }[];
}

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

/** Returns a model that gives the answers in order, and the prompts that it got. */
export function scripted(answers: Answer[]) {
  const prompts: MockLanguageModelV3["doGenerateCalls"][number]["prompt"][] = [];
  function next(prompt: (typeof prompts)[number]) {
    const { text, calls = [] } = answers[prompts.push(prompt) - 1] ?? {};
    if (!text && calls.length === 0) throw new Error("the request fails");
    return {
      texts: text ? [{ type: "text" as const, text }] : [],
      calls: calls.map((c) => ({ type: "tool-call" as const, toolCallId: c.id, toolName: c.tool, input: c.input })),
      end: { usage, finishReason: { unified: calls.length ? "tool-calls" : "stop", raw: undefined } } as const,
    };
  }
  const model = new MockLanguageModelV3({
    doGenerate({ prompt }) {
      const { texts, calls, end } = next(prompt);
      return Promise.resolve({ content: [...texts, ...calls], warnings: [], ...end });
    },
    doStream({ prompt }) {
      const { texts, calls, end } = next(prompt);
      const deltas = texts.flatMap(({ text }): StreamPart[] => [
        { type: "text-start", id: "t" },
        ...text.split(/\b/).map((delta) => ({ type: "text-delta" as const, id: "t", delta })),
        { type: "text-end", id: "t" },
      ]);
      const chunks: StreamPart[] = [...deltas, ...calls, { type: "finish", ...end }];
      return Promise.resolve({ stream: simulateReadableStream({ chunks }) });
    },
  });
  return { model, prompts };
}
