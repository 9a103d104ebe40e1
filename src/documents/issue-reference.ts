/** How a person names an issue. */
export type IssueReference =
  { address: string } | { linear: string } | { number: number; repo: string | undefined; slug: string | undefined }

/** `42`, `#42`, `app#42`, `acme/app#42`, Linear's `ENG-42`, or an address. */
export function issueReferenceOf(written: string): IssueReference | undefined {
  const text = written.trim()
  if (/^https?:\/\/\S+$/i.test(text)) return { address: text }
  if (/^[a-z][a-z\d]{0,9}-\d{1,9}$/i.test(text)) return { linear: text.toUpperCase() }
  const [, owner, repo, number] = /^(?:(?:(?:(\w[\w.-]*)\/)?(?!\.+#)([\w.-]+))?#)?(\d{1,9})$/.exec(text) ?? []
  return number ? { number: Number(number), repo, slug: owner && `${owner}/${repo}` } : undefined
}

/** Among titles and task ids, `fix-2` is no issue of Linear's, and `ENG-2` is. */
export function isIssueReference(text: string): boolean {
  const reference = issueReferenceOf(text)
  return !!reference && (!('linear' in reference) || reference.linear === text.trim())
}
