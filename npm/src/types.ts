// The protocol's values, under the protocol's names. docs/protocol.md says what each field means.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Placement = "system-prompt" | "user-message" | "tool-result" | "own-message";

/** The options of `open`. */
export interface Options extends Selection, ConversationOptions {
  /** The program to run, in place of the one that came with the package. */
  binary?: string;
  profile?: string;
  workdir?: string;
  /** The project as a map from path to text. With it, `workdir` need not exist. */
  files?: Record<string, string>;
  home?: string;
  managed?: string;
  workspaces?: string[];
  skills?: string[];
  sources?: { path: string; id?: string; namespace?: string }[];
  plugins?: string[];
  builtin?: { name: string; title?: string; description?: string; body: string }[];
  trusted?: boolean;
  bundled?: boolean;
  disabled?: string[];
  stable_prompt?: boolean;
  cache_seconds?: number;
  trigger_scope?: "all" | "prose";
  catalog?: Partial<
    Record<"fraction" | "size" | "reserved" | "max_description", number> &
      Record<"name_only" | "user_only", string[]> & { usage: Record<string, { count: number; last?: string }> }
  >;
  confine?: boolean;
  allow_commands?: boolean;
  allow_outside_links?: boolean;
  limits?: Record<string, number>;
  tools?: { names: string; access: "read" | "write" | "shell"; keys: string; dir_key?: string }[];
  templates?: string;
}

/** What can differ by conversation, with no second load. */
export interface ConversationOptions {
  model?: string;
  context_tokens?: number;
  /** The most that one turn injects. What does not fit is offered by name. */
  turn_tokens?: number;
  variables?: Record<string, string>;
}

export interface Selection {
  selected?: string[];
  delivery?: "on-demand" | "inline";
}

export interface Diagnostic extends Record<"path" | "code" | "severity" | "message", string> {
  line: number;
  remedy?: string;
}

/** The fields of a skill that only the host can act on. */
export interface Hints extends Partial<Record<"context" | "agent" | "model", string>> {
  allowed_tools: string[];
  mcp_tools?: Json;
}

export interface Skill
  extends Hints,
    Record<"id" | "name" | "title" | "type" | "description" | "body" | "source" | "reason", string>,
    Record<"triggers" | "trigger_before" | "paths", string[]>,
    Record<"model_invocable" | "user_invocable" | "available", boolean> {
  kind: "path" | "task" | "keyword" | "tool" | "always" | "on-demand";
  trigger_patterns?: string[];
  inputs: { name: string; description: string }[];
  plugin?: string;
  tokens: number;
}

export interface Inventory {
  skills: Skill[];
  diagnostics: Diagnostic[];
  searched: string[];
}

/** Text for the model. It is empty if there is nothing to add. */
export interface Addition {
  text: string;
  tokens: number;
  diagnostics: Diagnostic[];
}

export interface Prompt extends Addition {
  blocks: { text: string; placement: Placement }[];
  always_on: string[];
  listed: { name: string; description: string }[];
}

/** A skill that fired. For a message, `text.slice(start, end)` is what matched. */
export type Fire = Record<"name" | "trigger" | "source", string> & Record<"start" | "end" | "tokens", number>;

export interface Result extends Addition, Record<"revealed" | "delivered" | "restored", string[]> {
  placement: Placement;
  fired: Fire[];
}

/** The model's call to one of the host's tools. */
export interface ToolCall {
  tool: string;
  input: unknown;
}

/** Which calls must not run. The first gets `text` as its result, and each later one `note`. */
export interface Hold extends Result {
  held: boolean[];
  note: string;
}

/** A request for a skill. */
export interface Call {
  name: string;
  args?: string;
  by?: "model" | "user";
}

export interface Invocation extends Addition, Hints, Record<"name" | "body" | "tool_result", string> {
  placement: Placement;
  repeated: boolean;
}

export interface Tool {
  name: string;
  description: string;
  schema: Record<string, Json>;
}

export interface Question {
  text?: string;
  calls?: ToolCall[];
  touch?: string[];
  skill?: string;
}

export interface Explanation extends Record<"name" | "source" | "reason" | "detail", string> {
  line: number;
  fired: boolean;
}
