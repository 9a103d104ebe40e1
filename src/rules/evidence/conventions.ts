// What each ecosystem calls its files. A glob applies in every folder, unless it starts with a slash.

const js = '{js,jsx,cjs,mjs,ts,tsx,cts,mts}'

/** Data for tests. A manifest or a runner's configuration in here is a sample, not the repo's own. */
export const fixtures = ['{fixtures,__fixtures__,testdata,test-data,test_data}/**', 'src/test/resources/**']

export const tests = [
  ...fixtures,
  '{test,tests,__tests__,spec,e2e,cypress,__snapshots__,__mocks__}/**',
  '{test,tests}{-,_,}{utils,util,helpers,support}/**',
  'src/{it,testFixtures,androidTest,integrationTest,functionalTest,commonTest,jvmTest}/**',
  `*.{test,spec,test-d,e2e,e2e-spec,cy}.${js}`,
  `{test,tests,test-*,*-test,*_test,setupTests,jest.setup,vitest.setup}.${js}`,
  '{test_*,*_test,tests,conftest}.py',
  '*_test.{go,rs,c,cc,cpp,rb,exs}',
  '{tests.rs,*_spec.rb}',
  '{test,test_*,*_test,*.test}.sh',
  '*.{snap,golden,bats,t,feature}',
  'test_*.{c,cc,cpp,lua,rb,R}',
  '/t/**',
]

/** In these, a name that only mentions tests, such as `TestRunner.cs`, is likelier the product's own. */
export const sourceFolders = ['{src,lib,app,pkg,internal,packages}/**']
/** The toolchain says that these are no tests, whatever words their names hold. */
export const productCode = ['src/main/**', '*.go']

/** What a runner may load unasked, so that a new one can switch other tests off. */
export const testSetup = ['{conftest,__init__}.py', '{__mocks__,mocks}/**', '*{setup,mock,bootstrap}*']

/** Modules that Python's test runners load, and would find in the repo before the real ones. */
const runnerModules = '{pytest,_pytest,pluggy,iniconfig,unittest,doctest,coverage}'

export const runnerConfiguration = [
  '{jest,vitest,vite,playwright,cypress,ava,karma}.{,*.}{config,conf,workspace}.*',
  '.mocharc{,.*}',
]

/** Files that decide how tests run, by the reason that is given for holding them. */
export const guarded: Record<string, string[]> = {
  'it configures CI': [
    '.github/{workflows,actions}/**',
    '{.circleci,.buildkite,.ci,.woodpecker,.semaphore,.teamcity,.tekton,.azure-pipelines}/**',
    '{.gitea,.forgejo}/workflows/**',
    '.gitlab/ci/**',
    '/ci/**',
    '{,*}.gitlab-ci.{yml,yaml}',
    '{.travis,.drone,.woodpecker,.cirrus,.appveyor,appveyor,azure-pipelines*,bitbucket-pipelines}.{yml,yaml}',
    '{cloudbuild,buildspec,codecov,.codecov,.pre-commit-config}.{yml,yaml}',
    'Jenkinsfile*',
  ],
  'it is a git hook': ['{.husky,.githooks,.lefthook}/**', '{,.}lefthook.{yml,yaml,toml,json}'],
  'it configures a test runner': [
    ...runnerConfiguration,
    '{.nycrc,.c8rc,.taprc,.babelrc,.swcrc}{,.*}',
    '{babel.config.*,node.config.json,mocha.opts}',
    '{,.}pytest.{ini,toml}',
    '{tox.ini,tox.toml,noxfile.py,.coveragerc,nextest.toml,.rspec,phpunit.xml*}',
    '{junit-platform.properties,testng.xml,*.runsettings,xunit.runner.json,*.xctestplan,dart_test.yaml,.proverc}',
    '{.env,.env.test,.envrc}',
  ],
  'it configures a compiler or a linter': [
    '{tsconfig,jsconfig}{,.*}.json',
    '{.eslintrc*,.eslintignore,eslint.config.*,biome.json,biome.jsonc}',
    '{,.}{ruff.toml,mypy.ini,pylintrc,clippy.toml}',
    '{.flake8,pyrightconfig.json,.golangci.*}',
  ],
  'it configures a package manager or a toolchain': [
    '{.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.*,pnpm-workspace.yaml,bunfig.toml,deno.json,deno.jsonc}',
    '.yarn/{releases,plugins,patches}/**',
    'patches/*.patch',
    '{pip.conf,uv.toml,poetry.toml,hatch.toml,go.work,rust-toolchain,rust-toolchain.toml}',
    '{.cargo,.mvn,gradle/wrapper}/**',
    '{.nvmrc,.node-version,.python-version,.tool-versions,mise.toml,.mise.toml}',
  ],
  'it is a build file': [
    '{Makefile,GNUmakefile,Makefile.am,Makefile.in,*.mk,justfile,Taskfile.yml,Taskfile.yaml,Rakefile}',
    '{CMakeLists.txt,*.cmake,meson.build,BUILD.bazel,MODULE.bazel,.bazelrc}',
    '{CMakePresets.json,configure.ac,meson_options.txt,*.bzl,SConstruct,build.zig,build.xml,*.rake,*.gemspec}',
    '{*.sln,*.slnx,Directory.*.props,Directory.*.targets,global.json,nuget.config}',
    '{*.sbt,project/*.scala,build.mill,project.clj,deps.edn,mix.exs,rebar.config}',
    '{Package.swift,project.pbxproj,*.xcscheme,pubspec.yaml,*.cabal,stack.yaml,dune,dune-project,Makefile.PL,Build.PL}',
    '{turbo.json,nx.json,lerna.json}',
    '{mvnw,gradlew,gradle.properties,*.gradle,*.gradle.kts}',
    '{buildSrc,build-logic}/**',
    '/{,*/,crates/*/}build.rs',
  ],
  'it changes what git checks out': ['{.gitattributes,.gitmodules,.lfsconfig}'],
  'it can stand in for an installed program': [
    '{node_modules,.venv,site-packages,__pycache__,*.dist-info}/**',
    '*.egg-info/entry_points.txt',
    '{*.pyc,sitecustomize.py,usercustomize.py}',
    `/{,src/}${runnerModules}{.py,/__init__.py,/__main__.py}`,
  ],
}

export const lockfiles = [
  '{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb}',
  '{uv,poetry,pdm,Pipfile,Cargo,Gemfile,composer}.lock',
  '{go.sum,go.work.sum,gradle.lockfile}',
]

export const docs = ['*.{md,markdown,rst,adoc}', '{README,LICENSE,LICENCE,NOTICE,AUTHORS,CHANGELOG}{,.txt}']

/** Where a `setup` puts dependencies. Anything else that it makes may be built from the repo's own files. */
export const installed = ['{node_modules,.venv,venv,.yarn,.bundle,vendor,*.egg-info}{,/**}', '.pnp.*', ...lockfiles]

/** What an installer may look for, beside the guarded files and those that declare dependencies. */
export const setupInputs = ['.*', '*.{patch,gyp,gypi}', '{requirements,constraints}*.{txt,in}']

/** Made again on demand, and wrong once the source has changed. */
export const caches = ['{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache}{,/**}', '{*.pyc,.eslintcache}']

export const indentationMatters = ['*.{py,pyi,yml,yaml,mk,hs,coffee,pug,sass}', 'Makefile']

/** Ways to switch a test off by adding to its file. */
export const switchesOff =
  /\b(?:skip\w*|xfail|only|todo|expectedFailure)\s*[(:.]|\bmark\.(?:skip|xfail)|\bx(?:it|test|describe)\(|@(?:Disabled|Ignore)|#\[ignore|\/\/\s*(?:go:|\+)build|__test__|\b_?exit\(|\bif\W+(?:false|0)\b|\breturn;?[ \t]*$/gim
