import { newName, type Server } from "./server.js";
import type * as wire from "./types.js";

/** One conversation with a model. Calls may overlap, and take effect in the order in which they were made. */
export class Conversation {
  readonly #server: Server;
  readonly #name = newName();

  private constructor(server: Server) {
    this.#server = server;
  }

  /** @internal Sends a request that starts a conversation. */
  static async start(server: Server, request: { op: string } & Record<string, unknown>): Promise<Conversation> {
    const conversation = new Conversation(server);
    await server.call({ ...request, as: conversation.#name });
    return conversation;
  }

  /** Sends any op of the protocol. T is its reply, which is not checked. */
  call<T>(op: string, fields?: object): Promise<T> {
    return this.#server.call({ ...fields, op, conversation: this.#name });
  }

  /** Returns the opening blocks: always-on skills and the catalog. */
  system(): Promise<wire.Prompt> {
    return this.call("system");
  }

  /** Matches what the user typed. A preview changes nothing. */
  async message(text: string, options?: { preview?: boolean }): Promise<wire.Result> {
    const result = await this.call<wire.Result>("message", { ...options, text });
    let bytes: Buffer | undefined;
    for (const fire of result.fired) {
      bytes ??= Buffer.from(text); // the protocol counts in UTF-8, and a string in UTF-16
      fire.start = bytes.toString("utf8", 0, fire.start).length;
      fire.end = bytes.toString("utf8", 0, fire.end).length;
    }
    return result;
  }

  /** Says which calls of one answer must wait until the model has read a rule. */
  before(calls: wire.ToolCall[], options?: { preview?: boolean }): Promise<wire.Hold> {
    return this.call("before", { ...options, calls });
  }

  /** Returns the rules for a file that a tool has read or written. */
  touch(path: string, options?: { shell?: boolean }): Promise<wire.Result> {
    return this.call("touch", { ...options, path });
  }

  /** Returns the skill tool, and whether the model has any use for it. */
  tool(): Promise<wire.Tool & { useful: boolean }> {
    return this.call("tool");
  }

  /** Reads the input of the model's call to the skill tool, for `invoke`. */
  parseCall(input: unknown): Promise<Required<wire.Call>> {
    return this.call("parse_call", { input });
  }

  /** Returns a skill's body, with its arguments filled in. */
  invoke(call: wire.Call): Promise<wire.Invocation> {
    return this.call("invoke", call);
  }

  /** Returns the text of a file that is bundled with a skill. */
  read(name: string, path: string): Promise<{ text: string }> {
    return this.call("read", { name, path });
  }

  /** Returns the text to put back after a summary has replaced the history. */
  compact(): Promise<wire.Result> {
    return this.call("compact");
  }

  /** Changes which skills are in use. */
  select(selection: wire.Selection): Promise<wire.Result> {
    return this.call("select", selection);
  }

  /** Replaces this conversation's own options. */
  async configure(options: wire.ConversationOptions): Promise<void> {
    await this.call("configure", options);
  }

  /** Says why each skill would or would not enter the prompt. */
  explain(question: wire.Question): Promise<{ skills: wire.Explanation[] }> {
    return this.call("explain", question);
  }

  /** Takes back the last message and all after it. */
  async undo(): Promise<void> {
    await this.call("undo");
  }

  /** Starts the conversation of a sub-agent. */
  fork(agent?: string): Promise<Conversation> {
    return Conversation.start(this.#server, { op: "fork", conversation: this.#name, agent });
  }

  /** Returns the state to store, for `skills.conversation(state)`. */
  async save(): Promise<wire.Json> {
    return (await this.call<{ state: wire.Json }>("save")).state;
  }

  /** Frees the conversation. */
  async close(): Promise<void> {
    await this.call("close");
  }
}
