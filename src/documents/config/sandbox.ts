import * as z from 'zod'
import { booleanOf } from '../numbers.js'
import { converted, list, section, text } from './values.js'

/** The variables through which a session would act as the person at a forge or a tracker. */
export const forgeCredential = /^((GH|GITHUB)(_ENTERPRISE)?_TOKEN|GITEA_TOKEN(_.*)?|LINEAR_API_KEY|SSH_AUTH_SOCK)$/

const host = converted('a host, such as example.com, *.example.com or localhost:5432', (written) =>
  /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:[1-9]\d{0,4})?$/i.test(written) ? written.toLowerCase() : undefined,
)

const path = text.refine((written) => !/[*?[\]]/.test(written), 'must name a file or a folder, with no wildcard.')

const variable = converted('the name of a variable', (name) => (/^[a-z_]\w*$/i.test(name) ? name : undefined)).refine(
  (name) => !forgeCredential.test(name),
  "is a forge's credential, which never enters the sandbox. Remove it.",
)

const additions = section({
  network: list(host).default([]).describe('More hosts to reach: `example.com`, `*.example.com` or `localhost:5432`.'),
  write: list(path).default([]).describe('More files and folders to write.'),
  hide: list(path).default([]).describe('More files and folders that cannot be read.'),
  env: list(variable).default([]).describe('More variables to pass in.'),
})

function fromSwitch(written: unknown, context: z.RefinementCtx): unknown {
  if (typeof written !== 'string') return written
  const isOn = booleanOf(written)
  if (isOn === undefined)
    context.addIssue({ code: 'custom', message: 'must be on, off, or a mapping with network, write, hide or env.' })
  return isOn ? {} : undefined
}

export const sandbox = z.preprocess(fromSwitch, additions.optional())
