/** A `SKILL.md` in a folder or repo that the person lists. */
export interface SkillFile {
  /** From the source's root. */
  path: string
  text: string
  /** The commit at which it was read, when the source is a git repo. */
  commit: string | null
}

/** What only attention looks at. */
export interface AttentionSources {
  /** The latest failure of the session-start hook in each place, with the file that holds it. */
  hookFailures(): Promise<{ file: string; text: string }[]>
  /** `source` is a folder, or the address of a git repo. Throws a Failure when it cannot be read. */
  skills(source: string): Promise<SkillFile[]>
}
