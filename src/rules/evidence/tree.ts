/** The files of one commit. */
export interface Tree {
  /** Git's mode, by path. */
  modes: ReadonlyMap<string, string>
  /** Undefined for a file that is missing or too large. A link's text is its target. */
  read(path: string): string | undefined
}

export const linkMode = '120000'
export const submoduleMode = '160000'

/** The root is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0))
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** A path that leaves the repo keeps its leading `..`, and so matches no file. */
export function resolve(folder: string, path: string): string {
  const parts: string[] = []
  for (const part of `${folder}/${path}`.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop()
    else if (part !== '' && part !== '.') parts.push(part)
  }
  return parts.join('/')
}

export function isWithin(path: string, fileOrFolder: string): boolean {
  return path === fileOrFolder || path.startsWith(`${fileOrFolder}/`)
}

/** Where a link points. Any other path is its own target. */
export function targetOf(tree: Tree, path: string): string {
  return tree.modes.get(path) === linkMode ? resolve(folderOf(path), tree.read(path) ?? nameOf(path)) : path
}

/** Gives a path with the other names that it has through the tree's links. */
export function aliasesIn(tree: Tree): (path: string) => string[] {
  const links = [...tree.modes.keys()]
    .filter((path) => tree.modes.get(path) === linkMode)
    .map((link) => ({ link, target: targetOf(tree, link) }))
  return (path) => [
    path,
    ...links.filter(({ target }) => isWithin(path, target)).map(({ link, target }) => link + path.slice(target.length)),
  ]
}
