/** A title as a file's stem. */
export function slugOf(title: string, otherwise = 'untitled'): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [otherwise]
  return [...words.join('_')].slice(0, 60).join('').replace(/_$/, '')
}

export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
}
