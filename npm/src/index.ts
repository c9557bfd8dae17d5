import { binaryPath } from "./binary.js";
import { Chat, type ChatOptions } from "./chat.js";
import { Conversation } from "./conversation.js";
import { SkillcueError } from "./error.js";
import { Server } from "./server.js";
import type { Diagnostic, Inventory, Json, Options } from "./types.js";

export type * from "./types.js";
export type { Chat, ChatOptions, Message, Plan } from "./chat.js";
export { type Conversation, SkillcueError };

/** The version of the protocol that this client needs at least. */
const protocolVersion = 1;

/** Loaded skills, and the process that holds them. Any number of conversations may share them. */
export interface Skills {
  /** Names an option that was ignored. `list` has the faults of the files. */
  readonly diagnostics: Diagnostic[];
  /** Starts a conversation, or goes on with a saved one. */
  conversation(state?: Json): Promise<Conversation>;
  /** Starts a conversation that follows a history, as `skillcue/ai` needs. */
  chat(options?: ChatOptions): Promise<Chat>;
  list(): Promise<Inventory>;
  /** Reads the skills again, for every conversation. */
  reload(): Promise<void>;
  /** Lets waiting calls finish, and ends the process. */
  close(): Promise<void>;
}

/** Starts `skillcue serve`, and loads the skills. */
export async function open({ binary = binaryPath(), ...options }: Options = {}): Promise<Skills> {
  // The limit of a message is also that of a line, which the process must know before it reads one.
  const lineBytes = options.limits?.["message-bytes"];
  const server = new Server(binary, lineBytes === undefined ? [] : [`--limit=message-bytes=${lineBytes}`]);
  try {
    const opened = await server.call<{ version?: number; diagnostics: Diagnostic[] }>({ ...options, op: "open" });
    if ((opened.version ?? 0) < protocolVersion) {
      throw new SkillcueError("process-failed", `${binary} is older than this package; upgrade it`);
    }
    return {
      diagnostics: opened.diagnostics,
      conversation: (state) => Conversation.start(server, { op: "new", state: state ?? undefined }),
      chat: (options) => Chat.start(server, options),
      list: () => server.call({ op: "list" }),
      reload: () => server.call({ op: "reload" }).then(() => undefined),
      close: () => server.close(),
    };
  } catch (error) {
    await server.close();
    throw error;
  }
}
