import { describe, expect, test } from 'vitest'
import { runsWholeSuite } from '../../../src/rules/evidence/selection.js'
import { classify } from './trees.js'

function classOf(path, base = {}, settings = {}, content = 'new') {
  const { guarded, oldTests, newTests } = classify(base, { [path]: content }, settings)
  return guarded.length > 0 ? 'guarded' : oldTests.length + newTests.length > 0 ? 'test' : 'code'
}
const words = (text) => text.trim().split(/\s+/)

test.each([
  [
    'guarded',
    `.github/workflows/ci.yml .gitlab-ci.yml .circleci/config.yml Jenkinsfile web/vitest.config.ts jest.config.js
     jest.e2e.config.cjs .mocharc.json a/.npmrc .yarnrc.yml tests/pytest.ini tox.ini GNUmakefile sub/makefile rules.mk
     .cargo/config.toml build.rs crates/a/build.rs go.work .mvn/jvm.config settings.gradle.kts gradlew .gitattributes
     node_modules/.bin/jest node_modules/a/package.json pytest.py _pytest/__init__.py src/sitecustomize.py
     a.dist-info/entry_points.txt __pycache__/a.cpython-311.pyc tsconfig.build.json
     build.sbt mix.exs Package.swift App.sln Directory.Build.props App.Tests/App.Tests.csproj lib/tasks/test.rake`,
  ],
  [
    'test',
    `test/a.js web/src/a.test.tsx src/__tests__/a.js src/__mocks__/fs.js a.spec.ts test.js pkg/test_a.py conftest.py
     a_test.go pkg/testdata/in.txt crates/a/tests/it.rs app/src/test/java/ATest.java src/__snapshots__/a.snap
     test/fixtures/app/package.json testdata/Makefile src/test-utils/render.js
     test_add.c src/test_add.c test.py App.Tests/Calc.cs src/CalcTests.cs TestCalc.java t/a.sh unit_tests/a.lua
     src/CalcSpec.scala specs/a.php src/APITest.php`,
  ],
  [
    'code',
    `src/a.js src/latest.py src/contest.js src/main/java/Latest.java README.md package-lock.json go.sum Cargo.lock
     .gitignore .github/CODEOWNERS src/ci/status.js app/coverage.py crates/a/src/build.rs .env.example
     spec.go pod_spec.go src/spec.ts src/spec-parser.ts src/TestRunner.cs src/main/java/AbTest.java docs/test-plan.md app.spec`,
  ],
])('by convention, these are %s', (kind, paths) => {
  expect(words(paths).filter((path) => classOf(path) !== kind)).toEqual([])
})

test('a newline in a name hides nothing', () => {
  expect(classOf('a\nb/.github/workflows/c\n.yml')).toBe('guarded')
})

test("the repo's globs add to the conventions, and guarded wins", () => {
  const settings = { tests: ['qa/', '**/*.check.js', '!x', ''], guarded: ['./qa/run.js', 'test/fixtures'] }
  const classes = words('qa/a/b.txt src/a.check.js qa/run.js test/fixtures/a src/qa/a.js').map((path) =>
    classOf(path, {}, settings),
  )
  expect(classes).toEqual(['test', 'test', 'guarded', 'guarded', 'code'])
})

test('a test that is renamed out of its folder is an old test, and weakened', () => {
  expect(classify({ 'test/a.js': 'ok()' }, { 'test/a.js': null, 'old/a.js': 'ok()', 'test/b.js': '' })).toEqual({
    guarded: [],
    oldTests: ['test/a.js'],
    newTests: ['test/b.js'],
    weakened: ['test/a.js'],
    newSetup: [],
    code: ['old/a.js'],
    dependenciesChanged: false,
    witnessNeedsNewTests: false,
    baseHasTests: true,
  })
})

test('a test that loses its mode is weakened', () => {
  const base = { 'test/a.sh': { mode: '100755', text: 'ok' } }
  expect(classify(base, { 'test/a.sh': 'ok' }).weakened).toEqual(['test/a.sh'])
})

test('a new link, a submodule and a name that is not UTF-8 are guarded', () => {
  expect(classOf('test/a.js', {}, {}, { link: '../src/a.js' })).toBe('guarded')
  expect(classOf('lib', {}, {}, { mode: '160000' })).toBe('guarded')
  expect(classOf('test/\ufffd.js')).toBe('guarded')
})

test("a file takes the class of the base's link to it", () => {
  const base = { 'jest.config.js': { link: 'etc/j.js' }, 'a/test': { link: '../qa' }, 'etc/j.js': '', 'qa/a.js': '' }
  expect([classOf('etc/j.js', base), classOf('qa/a.js', base), classOf('etc/k.js', base)]).toEqual([
    'guarded',
    'test',
    'code',
  ])
})

test('a file that a command runs is guarded, unless it is a test', () => {
  const settings = { witness: 'node check.js && node test/a.js', check: ['./verify'], setup: ['sh', 'prepare'] }
  expect(classify({}, { 'check.js': '', 'test/a.js': '', verify: '', prepare: '' }, settings)).toMatchObject({
    guarded: [
      { path: 'check.js', why: 'the witness runs it' },
      { path: 'verify', why: 'the check runs it' },
      { path: 'prepare', why: 'the setup runs it' },
    ],
    newTests: ['test/a.js'],
  })
})

test("what a runner's configuration loads is guarded, and what it measures is not", () => {
  const base = {
    'web/jest.config.js': `import shared from './shared'
      export default { setupFiles: ['<rootDir>/src/boot.js'], collectCoverageFrom: ['src/a.js'] }`,
  }
  const classes = words('web/shared.js web/src/boot.js web/src/a.js').map((path) => classOf(path, base))
  expect(classes).toEqual(['guarded', 'guarded', 'code'])
})

test('a new file that takes the place of a module or a make target is guarded', () => {
  expect(classOf('nose2/__init__.py', {}, { witness: 'python -m nose2' })).toBe('guarded')
  expect(classOf('app/cart.py', { 'app/__main__.py': '' }, { witness: 'python -m app' })).toBe('code')
  expect(classOf('check', { Makefile: 'check:\n\tfalse' }, { witness: 'make check' })).toBe('guarded')
  expect(classOf('check', { Makefile: '.PHONY: check\ncheck:\n\tfalse' }, { witness: 'make check' })).toBe('code')
})

test('dependencies change with a lockfile or a dependency, not with a version', () => {
  const base = { 'package.json': '{"version":"1"}' }
  const changed = (changes) => classify(base, changes).dependenciesChanged
  expect(changed({ 'yarn.lock': '' })).toBe(true)
  expect(changed({ 'package.json': '{"dependencies":{"a":"1"}}' })).toBe(true)
  expect(changed({ 'package.json': '{"version":"2"}', 'test/fixtures/yarn.lock': '' })).toBe(false)
})

describe('the witness needs the new tests', () => {
  const base = { 'tests/test_a.py': 'def test_old_one(): pass', 'tests/test_b.py': 'def test_shared(): pass' }
  const changes = {
    'tests/test_a.py': `${base['tests/test_a.py']}\ndef test_old(): pass\ndef test_shared(): pass\n# npm test pytest -q no lint verbose slow`,
    'tests/test_new.py': 'def test_fresh(): pass',
    'web/test/parser.test.js': "test('adds two items')",
    'pkg/a_test.go': 'func TestFresh()',
  }
  const needs = (witness) => classify(base, changes, { witness }).witnessNeedsNewTests

  test.each([
    'pytest tests/test_new.py',
    'pytest ./tests/test_a.py::test_old',
    'pytest tests/test_a.py::test_shared',
    'pytest -k "fresh and not slow"',
    'python -m unittest tests.test_new',
    'npm test -- parser',
    'cd web && node --test test/*.test.js',
    'npx jest -t "adds two items"',
    'go test ./... -run=^TestFresh$',
    'cargo test test_fresh',
    'mvn -Dtest=test_a#test_fresh verify',
    'node --test --test-name-pattern="two items"',
    'npx vitest run parser',
    'grep -q test_fresh tests/test_a.py',
    'python tests/test_new.py',
    'go test ./pkg/...',
  ])('for %s', (witness) => expect(needs(witness)).toBe(true))

  test.each([
    'npm test',
    'npm run lint',
    'python -m pytest -q tests',
    'pytest tests/test_a.py --tb no',
    'pytest tests/test_a.py::test_old_one',
    'pytest -k "test_shared and not slow"',
    'pytest tests/test_*.py',
    'pytest -k missing',
    'grep -q verbose a.txt && cargo lint && python -m slow && make -k lint',
  ])('not for %s', (witness) => expect(needs(witness)).toBe(false))

  test('not because a new test is named after one of its words', () => {
    const files = { 'package.json': '{"scripts":{"unit":"jest"}}', Makefile: 'check:\n\tjest', ...base }
    const decoys = { 'tests/unit.js': '', 'tests/check.js': '', 'tests/no.py': '', 'tests/src.py': '' }
    for (const folder of words('npm run slow verify out')) decoys[`${folder}/x.test.js`] = ''
    for (const witness of [
      'npm run unit',
      'make check',
      'npm run slow',
      'mvn verify',
      'rm -rf out/ && npm test',
      'pytest --tb no',
      'eslint src && pytest',
      'yarn unit',
      'jest --env no',
      'make test check',
    ])
      expect(classify(files, decoys, { witness }).witnessNeedsNewTests, witness).toBe(false)
  })
})

test('a script that a command runs stays guarded, though it is named like a test', () => {
  expect(classOf('scripts/run-tests.sh', {}, { check: ['sh', 'scripts/run-tests.sh'] })).toBe('guarded')
})

test('new files that a runner loads unasked are told from new tests', () => {
  const setup = {
    'tests/conftest.py': 'a',
    '__mocks__/fs.js': 'a',
    'test/setup.js': 'a',
    'a_test.go': 'func TestMain(',
  }
  const plain = { 'tests/test_b.py': 'a', 'tests/__init__.py': '', 'b_test.go': 'func TestB(' }
  expect(classify({ 'tests/test_a.py': '' }, { ...setup, ...plain }).newSetup).toEqual(Object.keys(setup))
  expect(classify({}, setup).newSetup).toEqual([])
})

test('a witness runs the whole suite only if it selects nothing and keeps its status', () => {
  const whole = ['npm test', 'python3 -m pytest -q', 'go test -race ./...', 'cargo test', 'make && make test']
  const others = ['npm test -- a', 'pytest -k a', 'go test ./a', 'cd a && npm test', 'npm run slow', 'a || b && pytest']
  expect([...whole, ...others].filter(runsWholeSuite)).toEqual(whole)
})
