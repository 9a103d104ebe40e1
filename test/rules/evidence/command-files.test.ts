import fc from 'fast-check'
import { expect, test } from 'vitest'
import { filesOfCommand } from '../../../src/rules/evidence/command-files.js'
import { treeOf } from './trees.js'

const scripts = (table) => JSON.stringify({ scripts: table })
const base = treeOf({
  'package.json': scripts({
    pretest: 'node tools/pre.js',
    test: 'npm run unit && npm test',
    unit: 'mocha -r ./tools/hook src',
    'lint:a': 'sh tools/inner.sh',
    start: 'node src/a.js',
  }),
  'web/package.json': scripts({ test: 'node run.js' }),
  Makefile: `include more.mk
RUN := python3 \\
  tools/a.py
all: gen
check: gen src/a.js
\t@$(RUN) src/a.js
\t$(MAKE) -C web
gen: tools/inner.sh
\tsh $<
deploy:
\tnode src/a.js
`,
  'more.mk': 'extra: ; node tools/pre.js',
  'web/Makefile': 'first:\n\tnode run.js',
  'tools/outer': '#!/usr/bin/env bash\nset -e\nif true; then . "$(dirname "$0")/inner.sh"; fi\n"$ROOT/tools/outer"',
  'tools/inner.sh': 'grep -q fixed a.txt',
  ...Object.fromEntries(
    ['a.txt', 'src/a.js', 'src/a.py', 'tools/pre.js', 'tools/hook.js', 'tools/a.py', 'web/run.js', 'ci.cfg'].map(
      (path) => [path, ''],
    ),
  ),
})
const run = (script) =>
  [...filesOfCommand(base, ['sh', '-c', script]).runs]
    .filter((path) => base.modes.has(path))
    .sort()
    .join(' ')

test.each([
  ['grep -q fixed a.txt && test -f a.txt', ''],
  ['eslint src/a.js; tsc src/a.js; cat tools/inner.sh; grep -c x a.txt; grep -r x a.txt', ''],
  ['node --check src/a.js; node -e "1" src/a.js; python -m py_compile src/a.py', ''],
  ['pytest --cov src/a.py; vitest related src/a.js; echo node src/a.js', ''],
  ['node tools/pre.js src/a.js', 'tools/pre.js'],
  ['CI=1 timeout 5s uv run --with x python -W error tools/a.py a.txt', 'tools/a.py'],
  ['test "$(node tools/pre.js)" = 1', 'tools/pre.js'],
  ['NODE_OPTIONS="--require ./tools/hook.js" jest', 'tools/hook.js'],
  ['python -m pytest -c ci.cfg tools/a.py::test_a', 'ci.cfg tools/a.py'],
  ['python -m tools.a', 'tools/a.py'],
  ['npx eslint --config=ci.cfg src/a.js', 'ci.cfg'],
  ['bash -euo pipefail -c "sh tools/inner.sh"', 'tools/inner.sh'],
  ['./tools/outer', 'tools/inner.sh tools/outer'],
  ['npm t', 'tools/hook.js tools/pre.js'],
  ['npx run-s lint:*', 'tools/inner.sh'],
  ['npm run unit -- start', 'tools/hook.js'],
  ['cd web && yarn test', 'web/run.js'],
  ['(cd web && true); node tools/pre.js', 'tools/pre.js'],
  ['npm --prefix web test', 'web/run.js'],
  ['pnpm -r test', 'tools/hook.js tools/pre.js web/run.js'],
  ['pnpm exec tsx tools/pre.js', 'tools/pre.js'],
  ['make', 'Makefile more.mk tools/inner.sh'],
  ['make -j 2 extra', 'Makefile more.mk tools/pre.js'],
  ['make check', 'Makefile more.mk tools/a.py tools/inner.sh web/Makefile web/run.js'],
])('%s runs: %s', (script, files) => expect(run(script)).toBe(files))

test('any words end in an answer', () => {
  const word = fc.constantFrom(...'sh -c npm run test make -C .. cd web python -m $( ) " ; = env x=1 -f'.split(' '))
  fc.assert(fc.property(fc.array(word, { maxLength: 12 }), (words) => typeof run(words.join(' ')) === 'string'))
})

test('a makefile that calls itself ends', () => {
  const tree = treeOf({ Makefile: 'A = $(A) $(A)\nall:\n\t$(MAKE) -C sub\n\tcd .. && $(MAKE) $(A)' })
  expect(filesOfCommand(tree, ['make']).runs).toContain('Makefile')
})
