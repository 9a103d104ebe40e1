import { loadingOptions, valuedOptions } from './programs.js'

/** The values of an option, given as `--name value` or `--name=value`. */
export function valuesOf(args: string[], option: RegExp): string[] {
  return args.flatMap((word, index) => {
    const [name = '', ...value] = word.split('=')
    if (!option.test(name)) return []
    return value.length > 0 ? [value.join('=')] : args.slice(index + 1, index + 2)
  })
}

/** Whether a word is neither an option nor, as far as is known, an option's value. */
export function isOperand(word: string, index: number, args: string[]): boolean {
  const previous = args[index - 1] ?? ''
  return !word.startsWith('-') && !valuedOptions.test(previous) && !loadingOptions.test(previous)
}
