import picomatch from 'picomatch/posix.js'

export type Matcher = (path: string) => boolean

/** Case is ignored, as macOS ignores it, and a name may hold a newline. */
const options = { dot: true, nonegate: true, flags: 'is' }

function matcher(globs: () => string[]): Matcher {
  let matches: Matcher | undefined
  return (path) => {
    // Compiled on first use, since most commands classify nothing.
    matches ??= picomatch(globs(), options)
    return matches(path)
  }
}

/** For the tables of conventions. */
export function byConvention(globs: string[]): Matcher {
  return matcher(() => globs.map((glob) => (glob.startsWith('/') ? glob.slice(1) : `**/${glob}`)))
}

/** For a person's globs, which start at the repo's root. A folder stands for all that is in it. */
export function byGlobs(globs: readonly string[]): Matcher {
  const trimmed = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean)
  return matcher(() => trimmed.flatMap((glob) => [glob, `${glob}/**`]))
}
