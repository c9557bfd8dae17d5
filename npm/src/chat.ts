import { newName, type Server } from "./server.js";
import type { Diagnostic, Json, Selection, Tool, ToolCall } from "./types.js";

export interface ChatOptions {
  /** What `save` returned. */
  state?: Json;
  /** Is told of the conversation's diagnostics. */
  report?: (diagnostic: Diagnostic) => void;
}

/** What a chat needs to know of one of the host's messages. See "A chat" in docs/protocol.md. */
export interface Message {
  role: "user" | "assistant" | "results";
  identity: string[];
  typed?: string;
  calls?: { tool: string; input: string }[];
  holds?: string[];
  summary?: boolean;
  signed?: boolean;
}

/** What a history lacks: the system blocks, and texts by the index of their message. */
export interface Plan extends Record<"append" | "insert", Partial<Record<number, string[]>>> {
  system: string[];
}

/** A chat takes a call's input as JSON text. */
export const encodeCall = ({ tool, input }: ToolCall) => ({ tool, input: JSON.stringify(input ?? {}) });

/** A conversation that follows a history which the host owns, through retries, edits and summaries. */
export class Chat {
  readonly #server: Server;
  readonly #report: ChatOptions["report"];
  readonly #name = newName();

  private constructor(server: Server, report: ChatOptions["report"]) {
    this.#server = server;
    this.#report = report;
  }

  /** @internal */
  static async start(server: Server, { state, report }: ChatOptions = {}): Promise<Chat> {
    const chat = new Chat(server, report);
    await server.call({ op: "new", chat: true, as: chat.#name, state: state ?? undefined });
    return chat;
  }

  async #call<T>(op: string, fields?: object): Promise<T> {
    const request = { ...fields, op, conversation: this.#name };
    const reply = await this.#server.call<T & { diagnostics?: Diagnostic[] }>(request);
    for (const diagnostic of reply.diagnostics ?? []) this.#report?.(diagnostic);
    return reply;
  }

  /** Returns the tools to offer beside the host's, whose names are given. */
  async tools(taken: string[]): Promise<Tool[]> {
    return (await this.#call<{ tools: Tool[] }>("tools", { taken })).tools;
  }

  /** Takes the history that the model is about to see, and returns what to add to it. */
  sync(messages: Message[]): Promise<Plan> {
    return this.#call("sync", { messages });
  }

  /** Records the model's answer, before the tools that it calls are run. */
  async reply(message: Message): Promise<void> {
    await this.#call("reply", { message });
  }

  /** Returns the result of a call that must not run, or "". */
  async before(call: ToolCall): Promise<string> {
    return (await this.#call<{ text: string }>("hold", { call: encodeCall(call) })).text;
  }

  /** Returns the result of a call to one of `tools`. */
  async run(call: ToolCall): Promise<string> {
    return (await this.#call<{ text: string }>("run", { call: encodeCall(call) })).text;
  }

  /** Changes which skills are in use. The model is told with its next request. */
  async select(selection: Selection): Promise<void> {
    await this.#call("select", selection);
  }

  /** Starts the chat of a sub-agent. */
  async fork(): Promise<Chat> {
    const chat = new Chat(this.#server, this.#report);
    await this.#call("fork", { as: chat.#name });
    return chat;
  }

  /** Returns the state to store, for `skills.chat({ state })`. */
  async save(): Promise<Json> {
    return (await this.#call<{ state: Json }>("save")).state;
  }

  /** Frees the chat. */
  async close(): Promise<void> {
    await this.#call("close");
  }
}
