const powers: Record<string, number> = { k: 3, m: 6, million: 6 }

/** `7`, `2,000,000`, `2M`, `1.5M` or `250k`. Not `2.000` or `1,5M`, which mean different things in different places. */
export function wholeNumberOf(text: string): number | undefined {
  const digits = /^[1-9]\d{0,2}(?:[,_'’\s]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text
  const [, amount, suffix = ''] = digits.match(/^(\d+(?:\.\d+)?)\s?(k|m|million)$/i) ?? digits.match(/^(\d+)$/) ?? []
  const number = Number(`${amount}e${powers[suffix.toLowerCase()] ?? 0}`)
  return Number.isSafeInteger(number) ? number : undefined
}

export function amountOf(text: string): number | undefined {
  return /^\d{1,9}\.\d{1,2}$/.test(text) ? Number(text) : wholeNumberOf(text)
}

/** `20`, `$20`, `$ 1,250.50`, `.5`, `20$` or `20 USD`. Not `20,50`, which is no decimal everywhere. */
export function dollarsOf(text: string): number | undefined {
  const amount = text.replace(/^(?:(?:US)?\\?\$|USD)\s?|\s?(?:\$|USD|dollars?)$/gi, '')
  const isPlain = /^(?:(?:\d{1,9}|[1-9]\d{0,2}(?:,\d{3}){1,2})(?:\.\d{1,6})?|\.\d{1,6})$/.test(amount)
  return isPlain ? Number(amount.replaceAll(',', '')) : undefined
}

/** `10`, `7.5`, `~10` or `10 min`. */
export function minutesOf(text: string): number | undefined {
  const amount = text.match(/^~?\s?([\d.,]+)\s?(?:m|mins?|minutes?)?$/i)?.[1]
  return amount === undefined ? undefined : amountOf(amount)
}

export function booleanOf(text: string): boolean | undefined {
  if (/^(?:yes|y|true|on|1)$/i.test(text)) return true
  return /^(?:no|n|false|off|0)$/i.test(text) ? false : undefined
}
