import { spawn } from "node:child_process";
import { Socket } from "node:net";
import { SkillcueError } from "./error.js";

interface Reply {
  ok?: boolean;
  error?: { code: string; message: string };
}

interface Waiter {
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

/** How much of the process's standard error an error shows. Go prints the cause of a crash first. */
const stderrLength = 4096;

let named = 0;

/** Returns a name that no conversation has had. */
export const newName = () => String(++named);

/** A running `skillcue serve`. It answers in order, so the oldest waiter owns the next line. */
export class Server {
  readonly #child;
  readonly #ended: Promise<void>;
  readonly #waiting: Waiter[] = [];
  #failure: SkillcueError | undefined;
  #unread = "";

  constructor(binary: string, flags: string[]) {
    // Detached, it is spared a Ctrl-C that the parent survives. Windows ends only attached children with their parent.
    this.#child = spawn(binary, ["serve", "--end-with-parent", ...flags], {
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    let stderr = "";
    this.#ended = new Promise((resolve) => {
      this.#child.on("error", (error) => this.#fail(`cannot run skillcue: ${error.message}`));
      this.#child.on("close", (code, signal) => {
        this.#fail(`skillcue ended with ${signal ?? `code ${code}`}\n${stderr}`.trim());
        resolve();
      });
    });
    this.#child.stdin.on("error", () => undefined); // "close" follows, and knows why
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(0, stderrLength);
    });
    this.#child.stdout.setEncoding("utf8").on("data", (text: string) => this.#read(text));
  }

  /** Sends a request. T is the reply that docs/protocol.md gives for its op. */
  call<T>(request: { op: string } & Record<string, unknown>): Promise<T> {
    return new Promise<unknown>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#child.stdin.write(JSON.stringify(request) + "\n");
      if (this.#waiting.push({ resolve, reject }) === 1) this.#keepAlive(true);
    }) as Promise<T>;
  }

  /** Lets the waiting calls finish, and resolves when the process has ended. */
  close(): Promise<void> {
    this.#failure ??= new SkillcueError("closed", "these skills are closed");
    this.#keepAlive(true);
    this.#child.stdin.end();
    return this.#ended;
  }

  #read(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.#unread + (lines[0] ?? "");
    this.#unread = lines.pop() ?? "";
    for (const line of lines) {
      try {
        const { ok, error, ...reply } = JSON.parse(line) as Reply;
        const waiter = this.#waiting.shift();
        if (ok) waiter?.resolve(reply);
        else waiter?.reject(new SkillcueError(error?.code ?? "internal", error?.message ?? line));
      } catch {
        this.#fail(`skillcue wrote a line that is no reply: ${line.slice(0, stderrLength)}`);
        this.#child.kill();
      }
    }
    if (this.#waiting.length === 0 && !this.#failure) this.#keepAlive(false);
  }

  #fail(message: string): void {
    const error = new SkillcueError("process-failed", message);
    this.#failure ??= error;
    for (const waiter of this.#waiting.splice(0)) waiter.reject(error);
  }

  /** Says whether Node must wait for the process before it exits. */
  #keepAlive(busy: boolean): void {
    const pipes = [this.#child.stdout, this.#child.stderr].filter((pipe) => pipe instanceof Socket);
    for (const handle of [this.#child, ...pipes]) {
      if (busy) handle.ref();
      else handle.unref();
    }
  }
}
