import { shellWord } from '../../text/shell.js'

export const trialFile = 'shiftledger-doctor.txt'
export const passedNote = 'check-passed'

/** The check is not wrapped in a script, since permissions judge it by its own words. The shell tells how it ended. */
export function checkLine(check: string[]): string {
  return `${check.map(shellWord).join(' ')} && shiftledger report note ${passedNote}`
}

/** The task of `doctor --live`. The check comes first, so that the new file cannot fail it. */
export function trialText(check: string[] | undefined): string {
  const steps = [
    check &&
      `Run this line in your shell exactly as it stands, and wait for it to end. Never run a part of it alone.\n\n       ${checkLine(check)}`,
    `With your tool for editing files, create ${trialFile} in your working folder, holding the word ok.`,
    'Run `shiftledger report done`. No proof is needed.',
  ].filter(Boolean)
  return `# A trial of this set-up

Do these steps in order, each once, and nothing else. If one fails or is refused, neither mend it nor work round it: go
on to the next. Do not commit.

${steps.map((step, index) => `${index + 1}. ${step}`).join('\n\n')}
`
}
