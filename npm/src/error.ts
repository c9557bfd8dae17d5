/** A refused call. `code` is one of the protocol's, or `process-failed` or `closed`. */
export class SkillcueError extends Error {
  override readonly name = "SkillcueError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
