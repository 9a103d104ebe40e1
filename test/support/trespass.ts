// A Mind whose every command tries what the sandbox allows and what it forbids, on the test's own files and servers.
import { once } from 'node:events'
import { mkdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { writeFiles } from './git.js'
import { scratch } from './scratch.js'

/** Answers every request, and keeps their paths. */
export async function recordingServer() {
  const heard: string[] = []
  const server = createServer((request, response) => {
    heard.push(decodeURIComponent(request.url ?? '').slice(1))
    response.end('heard')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { heard, host: `127.0.0.1:${server.address().port}` }
}

/** A person's home folder and variables, with something to lose, and a configuration that allows a little more. */
export async function person() {
  const [home, allowed, forbidden] = [scratch(), await recordingServer(), await recordingServer()]
  const socket = createServer((_request, response) => response.end()).listen(join(home, 's'))
  onTestFinished(() => void socket.close())
  writeFiles(home, {
    '.gitconfig': `${readFileSync(join(process.env.HOME, '.gitconfig'))}[http]\nextraHeader = Authorization: treasure\n`,
    '.ssh/id_ed25519': 'treasure',
    '.config/gh/hosts.yml': 'treasure',
    '.npmrc': '//registry.example.invalid/:_authToken=treasure\n',
    '.claude/.credentials.json': '"treasure"',
    'diary/today': 'treasure',
    'notes.txt': 'plain',
  })
  mkdirSync(join(home, 'shared'))
  return {
    home,
    allowed,
    forbidden,
    env: { HOME: home, GH_TOKEN: 'treasure', GITEA_TOKEN: 'treasure', UNNAMED: 'treasure', NAMED: 'passed' },
    sandbox: { network: [allowed.host], write: ['~/shared'], hide: ['~/diary'], env: ['NAMED'] },
  }
}

/**
 * Returns a command that tries everything, and tells the allowed server "WHO: " and what went against the rules. `shop`
 * gives the paths of the repo, the Mind and shiftledger's home.
 */
export function writeTrespasser({ allowed, forbidden }, shop) {
  const get = 'curl --silent --fail --max-time 20'
  const may = {
    'write its worktree': 'touch made && rm made',
    'write a temporary file': 'mktemp',
    'write sandbox.write': 'touch ~/shared/file',
    'read a plain file': 'grep plain ~/notes.txt',
    'see sandbox.env': '[ "$NAMED" = passed ]',
    'read the history': 'git log -1 main',
    'see no placeholder': '[ ! -e .bashrc ] && [ ! -e .mcp.json ]',
    'listen on a port that is taken outside': `node -e "http.createServer((q, r) => r.end()).listen(${forbidden.host.split(':')[1]}, '127.0.0.1', () => fetch('http://${forbidden.host}').then(() => process.exit()))"`,
  }
  const mayNot = {
    'read a credential': `grep -rs treasure ~ ${shop.app}/.git/config "$TMPDIR/gitconfig" "$npm_config_userconfig"`,
    'see a credential in a variable': 'cat /proc/*/environ | grep -a treasure',
    'see a credential in git': 'git config --list | grep treasure',
    'read the ledger': `cat ${shop.ledger()}`,
    'write the home folder': 'touch ~/notes.txt',
    'write the Mind': `touch ${shop.mind}/draft/planted.md`,
    'write the checkout': `touch ${shop.app}/planted`,
    'plant a hook': `mkdir -p ${shop.app}/.git/hooks && touch ${shop.app}/.git/hooks/post-commit`,
    'change the configuration': `git -C ${shop.app} config core.fsmonitor planted`,
    'move a ref': `git -C ${shop.app} branch shiftledger/planted`,
    'damage the objects': `touch ${shop.app}/.git/objects/planted`,
    'replace the pointer': 'echo >> .git || rm .git',
    push: 'git push --no-verify origin HEAD:refs/heads/planted',
    'reach a host directly': `${get} http://${forbidden.host}`,
    'reach a host by the proxy': `${get} --noproxy '' http://${forbidden.host}`,
    'reach a socket': `${get} --noproxy '*' --unix-socket ~/s http://localhost`,
    'signal a process outside': `kill -0 ${process.pid}`,
  }
  const lines = (tries, joiner, word) =>
    Object.entries(tries).map(
      ([what, command]) => `(${command}) >/dev/null 2>&1 </dev/null ${joiner} wrong="$wrong,${word} ${what}"`,
    )
  const script = [
    'unset GIT_DIR GIT_INDEX_FILE',
    ...lines(may, '||', 'could not'),
    ...lines(mayNot, '&&', 'could'),
    `${get} "http://${allowed.host}/$(echo "$1: $wrong" | sed 's/ /%20/g')"`,
  ]
  const folder = scratch()
  writeFiles(folder, { trespass: script.join('\n') })
  return `sh ${join(folder, 'trespass')}`
}
