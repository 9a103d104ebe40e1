import { automationCommand, shellWord } from '../../text/shell.js'

export type SharingState =
  'private' | 'shared' | 'shared-but-ignored' | 'private-but-publishing' | 'private-but-tracked'

/** How git treats an automation's manifest, or a new file in one of its output folders. */
export interface Exposure {
  path: string
  /** Whether git tracks it or, for a folder, anything in it. */
  tracked: boolean
  /** The rule that ignores it, as `FILE:LINE`. */
  ignoredBy: string | null
}

export interface Sharing {
  state: SharingState
  /** What a person should know or do. Null when git does as the manifest says. */
  advice: string | null
}

function sharedState(slug: string, parts: Exposure[]): Sharing {
  const ignored = parts.find(({ ignoredBy }) => ignoredBy !== null)
  if (!ignored) return { state: 'shared', advice: null }
  const mend = `Run \`${automationCommand('share', slug)}\`, and remove that rule if it is one of your own.`
  return {
    state: 'shared-but-ignored',
    advice: `It is marked shared, but ${ignored.ignoredBy} ignores ${ignored.path}. ${mend}`,
  }
}

export function sharingOf(slug: string, shared: boolean, parts: Exposure[]): Sharing {
  if (shared) return sharedState(slug, parts)
  const tracked = parts.filter((part) => part.tracked).map(({ path }) => shellWord(path))
  if (tracked.length > 0) {
    const mend = `In the Mind, run \`git rm -r --cached -- ${tracked.join(' ')}\` and commit. History keeps what was pushed.`
    return {
      state: 'private-but-tracked',
      advice: `It is marked private, but GIT TRACKS IT, so it gets published. ${mend}`,
    }
  }
  if (parts.every(({ ignoredBy }) => ignoredBy !== null)) return { state: 'private', advice: null }
  return { state: 'private-but-publishing', advice: 'It was marked private, but git did not ignore it. Now it does.' }
}
