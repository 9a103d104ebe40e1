// Enough of make's grammar to find the recipes that a goal runs. Conditions are ignored, so it finds too many.

const expansionDepth = 5
const expansionChars = 10_000

interface Rule {
  targets: string[]
  prerequisites: string[]
  recipe: string[]
}

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean)

/** The lines, with continuations joined and variables replaced. `$(shell …)` becomes the shell's own `$(…)`. */
function expandedLines(text: string): string[] {
  const joined = text.replace(/\\\r?\n/g, ' ')
  const variables = new Map([
    ['MAKE', 'make'],
    ['CURDIR', '.'],
  ])
  for (const [, name = '', sign, value = ''] of joined.matchAll(/^(?:export +)?([\w.-]+) *([:?+]*)= *(.*)/gm))
    variables.set(name, sign === '+' ? `${variables.get(name) ?? ''} ${value}` : value)
  const expand = (line: string): string =>
    line.replace(/\$[({]([\w.-]+)[)}]/g, (_, name) => variables.get(name) ?? '').slice(0, expansionChars)
  let lines = joined.split(/\r?\n/)
  for (let depth = 0; depth < expansionDepth; depth++) lines = lines.map(expand)
  return lines.map((line) => line.replaceAll('$(shell ', '$(').replaceAll('$$', '$'))
}

export function includesOf(text: string): string[] {
  return expandedLines(text).flatMap((line) => wordsOf(line.match(/^[-s]?include\s(.*)/)?.[1] ?? ''))
}

function rulesOf(text: string): Rule[] {
  const rules: Rule[] = []
  for (const line of expandedLines(text)) {
    const [, targets, prerequisites = '', recipe = ''] = line.match(/^([^\t#:=][^#:=]*)::?(?![:=])([^;#]*);?(.*)/) ?? []
    if (line.startsWith('\t')) rules.at(-1)?.recipe.push(line)
    else if (targets) rules.push({ targets: wordsOf(targets), prerequisites: wordsOf(prerequisites), recipe: [recipe] })
  }
  return rules
}

/** The commands that these goals run, and the targets that a file of the same name would make up to date. */
export function recipesFor(text: string, goals: string[]): { commands: string[]; fileTargets: string[] } {
  const rules = rulesOf(text)
  const rulesFor = (target: string): Rule[] => rules.filter(({ targets }) => targets.includes(target))
  const known = goals.filter((goal) => rulesFor(goal).length > 0)
  const first = rules.flatMap(({ targets }) => targets).find((target) => !/^\.|%/.test(target))
  const wanted = new Set(known.length > 0 || !first ? known : [first])
  for (const target of wanted)
    for (const name of rulesFor(target).flatMap((rule) => rule.prerequisites)) wanted.add(name)
  const phony = rulesFor('.PHONY').flatMap((rule) => rule.prerequisites)
  return {
    commands: [...wanted]
      .flatMap(rulesFor)
      .flatMap(({ recipe, prerequisites: [source = ''] }) =>
        recipe.map((line) => line.replace(/\$[<^]/g, () => source)),
      )
      .map((line) => line.replace(/^[\s@+-]+/, '')),
    fileTargets: [...wanted].filter((target) => rulesFor(target).length > 0 && !phony.includes(target)),
  }
}
