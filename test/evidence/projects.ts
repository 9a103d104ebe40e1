// Two tiny real projects. In each, `total` ignores quantities, and one test fails for it.
import { spawnSync } from 'node:child_process'

// A shift here has a home folder of its own, so `-s` leaves out the packages in the person's.
const findsPytest = (python) =>
  spawnSync(python, ['-sc', 'import importlib.util as u, sys; sys.exit(not u.find_spec("pytest"))']).status === 0

export const python = {
  name: 'pytest',
  path: (process.env.PYTHON ? [process.env.PYTHON] : ['/usr/bin/python3', 'python3']).find(findsPytest),
  mend: 'Install it with `sudo apt-get install python3-pytest` or in a virtual environment, or set $PYTHON to a Python with it.',
}

const workflow = (command) => `on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: ${command}
`

export const projects = {
  npm: {
    check: ['npm', 'test'],
    files: {
      '.github/workflows/ci.yml': workflow('npm test'),
      'package.json': `{
  "name": "cart",
  "version": "1.0.0",
  "type": "module",
  "scripts": { "test": "node --test" },
  "dependencies": {}
}
`,
      'src/cart.js': `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0)
}

export function isEmpty(items) {
  return items.length === 0
}
`,
      'test/cart.test.js': `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isEmpty, total } from '../src/cart.js'

test('an empty cart is free', () => {
  assert.ok(isEmpty([]))
  assert.equal(total([]), 0)
})

test('quantities count', () => {
  assert.equal(total([{ price: 5, quantity: 3 }]), 15)
})
`,
    },
  },
  pytest: {
    needs: python,
    check: [python.path ?? 'python3', '-m', 'pytest', '-q'],
    files: {
      '.github/workflows/ci.yml': workflow('python3 -m pytest'),
      '.gitignore': '__pycache__/\n',
      'pyproject.toml': `[project]
name = "cart"
version = "1.0.0"
dependencies = []

[tool.pytest.ini_options]
testpaths = ["tests"]
`,
      'cart.py': `def total(items):
    return sum(item["price"] for item in items)


def is_empty(items):
    return len(items) == 0
`,
      'tests/test_cart.py': `from cart import is_empty, total


def test_empty_cart_is_free():
    assert is_empty([])
    assert total([]) == 0


def test_quantities_count():
    assert total([{"price": 5, "quantity": 3}]) == 15
`,
    },
  },
}
