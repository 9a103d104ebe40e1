import { isMindFile } from '../../documents/mind-files.js'
import { fastForward } from '../git/advance.js'
import { changedFiles, currentBranch, isAncestor } from '../git/history.js'

/** Code that others pushed is the person's to pull, so the checkout moves only over the Mind's own files. */
export async function advanceCheckout(root: string, branch: string, commit: string): Promise<string | null> {
  if ((await currentBranch(root)) !== branch || (await isAncestor(root, commit, 'HEAD'))) return null
  const isOursAlone = (await changedFiles(root, 'HEAD', commit)).every(isMindFile)
  if (isOursAlone && (await fastForward(root, commit)).error === undefined) return null
  return `The remote's ${branch} has moved. Run \`git pull --rebase\` in ${root} before you push.`
}
