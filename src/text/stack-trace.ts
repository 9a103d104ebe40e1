const framesKept = 10
const frame = String.raw`[ \t]+at .*(?:\r?\n|$)`
const deepStack = new RegExp(`^((?:${frame}){${framesKept}})((?:${frame}){2,})`, 'gm')

/** Only the end of an output is kept, and a deep stack would push its error out. */
export function withShortStacks(output: string): string {
  return output.replace(deepStack, (_, kept: string, rest: string) => {
    return `${kept}    … ${rest.trimEnd().split('\n').length} more frames\n`
  })
}

export function isFrame(line: string): boolean {
  return /^\s+(?:at |… \d+ more frames$)/.test(line)
}
