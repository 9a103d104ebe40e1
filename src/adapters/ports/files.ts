/** Which files there are, and whether they have changed. */
export interface Files {
  /** The files that match, in order, by their paths from the folder. */
  glob(folder: string, pattern: string): Promise<string[]>
  markdownUnder(root: string, folder: string): string[]
  /** Changes whenever the file does. Undefined when there is none. */
  stamp(file: string): string | undefined
}

/** Values kept in the home only to save time. */
export interface Cache {
  /** Undefined when it is missing, damaged or another version's. */
  get<Value>(name: string): Value | undefined
  set(name: string, value: unknown): Promise<void>
}
