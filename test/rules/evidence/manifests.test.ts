import { expect, test } from 'vitest'
import { compareManifests } from '../../../src/rules/evidence/manifests.js'

const manifests = {
  'package.json': '{"version":"1.0.0","scripts":{"test":"jest"},"devDependencies":{"jest":"^29.0.0"}}',
  'pyproject.toml': '[project]\nversion = "1"\ndependencies = ["a", "pytest-asyncio"]\n',
  'requirements-dev.txt': 'a==1 \\\n  --hash=sha256:1\npytest==8\n',
  'setup.py': 'setup(\n    version="1",\n    install_requires=["a"],\n)\n',
  'setup.cfg': '[options]\ninstall_requires =\n    a\n',
  'Cargo.toml': '[package]\nname = "a"\nversion = "1.0.0"\n',
  'composer.json': '{"require":{},"scripts":{"test":"phpunit"}}',
  'a.csproj': '<Project>\n<PackageReference Include="Microsoft.NET.Test.Sdk" Version="1" />\n</Project>',
  'go.mod': 'module a\n\ngo 1.21\n',
  'pom.xml': `<project>
  <version>1</version>
  <dependencies>
    <dependency><artifactId>junit</artifactId></dependency>
  </dependencies>
  <build><plugin><dependency><artifactId>p</artifactId></dependency></plugin></build>
</project>`,
  'app/build.gradle.kts': 'version = "1"\ndependencies {\n  api("a:b:1")\n}\n',
}
const compare = (path, old, text) => compareManifests(path, manifests[path], manifests[path].replace(old, text))
const end = /$/

test.each([
  ['package.json', '1.0.0', '1.0.1', false],
  ['package.json', '^29.0.0"', '>=30 <31","@a/b":"latest","c":"workspace:*"', true],
  ['pyproject.toml', '"a"', '"a", "b[x]>=2; python_version < \'3.9\'"', true],
  ['pyproject.toml', end, '[dependency-groups]\ndev = ["b"]\n[tool.poetry.group.x.dependencies]\nc = "^1"', true],
  ['requirements-dev.txt', 'a==1', '# see https://a.example\nb>=2\na==2', true],
  ['setup.py', '"a"', '\n"a",\n"b",\n', true],
  ['setup.cfg', end, '    b\n', true],
  ['Cargo.toml', end, '[dev-dependencies]\nb = { version = "1", features = ["c"] }', true],
  ['composer.json', '{}', '{"a/b":"^1"}', true],
  ['a.csproj', '"1"', '"2"', true],
  ['go.mod', end, '\ntoolchain go1.23.4\n', false],
  ['go.mod', '1.21\n', '1.22\n\nrequire (\n\tb.example/c v1.0.0 // indirect\n)\n', true],
  ['pom.xml', '<dependencies>', '<dependencies>\n<dependency>\n<artifactId>b</artifactId>\n</dependency>', true],
  ['pom.xml', '>1<', '>2<', false],
  ['app/build.gradle.kts', '}', '  testImplementation(libs.assertj)\n}', true],
])('%s may change %s to %j', (path, old, text, dependenciesChanged) => {
  expect(compare(path, old, text)).toEqual({ why: undefined, dependenciesChanged })
})

const redirects = [
  'file:x',
  'npm:true@1',
  'me/jest',
  'https://a.example/j',
  '.',
  'jest.tgz',
  'link:x',
  'workspace:../x',
]

test.each([
  ['package.json', '"jest"}', '"true"}', /"scripts"/],
  ['package.json', '{', '{"overrides":{"expect":"1"},', /"overrides"/],
  ['package.json', '{', '{"jest":{"testMatch":[]},', /"jest"/],
  ['package.json', '{', '', /cannot be read/],
  ...redirects.map((source) => ['package.json', '^29.0.0', source, /a path, an alias or a URL/]),
  ['pyproject.toml', '"a"', '"pytest @ file:///x"', /a path/],
  ['pyproject.toml', end, '[tool.uv.sources]\npytest = { path = "x" }', /"tool"/],
  ['pyproject.toml', end, '[project.entry-points.pytest11]\na = "a"', /"project"/],
  ['pyproject.toml', ', "pytest-asyncio"', '', /drops pytest-asyncio/],
  ['requirements-dev.txt', end, '-e ./x', /more than/],
  ['requirements-dev.txt', end, 'vendor/pytest', /a path/],
  ['setup.py', '["a"]', '[exit()]', /more than/],
  ['setup.cfg', end, '[tool:pytest]\naddopts = -k a', /more than/],
  ['Cargo.toml', end, 'autotests = false', /"package"/],
  ['Cargo.toml', end, '[dependencies]\nb = { path = "b" }', /a path/],
  ['composer.json', 'phpunit', 'true', /"scripts"/],
  ['a.csproj', '</Project>', '<Compile Remove="A.cs" /></Project>', /more than/],
  ['a.csproj', 'Microsoft.NET.Test.Sdk', 'B', /drops/],
  ['go.mod', end, 'replace b => ./b', /more than/],
  ['pom.xml', '<build>', '<properties><skipTests>true</skipTests></properties><build>', /more than/],
  ['pom.xml', '>p<', '>q<', /more than/],
  ['pom.xml', '>junit<', '>b<', /drops junit/],
  ['app/build.gradle.kts', '1")', '1"); tasks.test { enabled = false }', /more than/],
])('%s is guarded when %s becomes %j', (path, old, text, why) => expect(compare(path, old, text).why).toMatch(why))

test('a redirect that the base already had holds nothing', () => {
  const manifest = (more) => JSON.stringify({ dependencies: { a: 'file:a', ...more } })
  expect(compareManifests('package.json', manifest(), manifest({ b: '1' })).why).toBeUndefined()
})

test('a manifest that is too large to read is guarded', () => {
  expect(compareManifests('go.mod', '', undefined).why).toMatch(/cannot be read/)
})
