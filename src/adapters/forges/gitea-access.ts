// Who may write to a repo. Gitea has no one question for that, unless an admin asks and no team is involved.
import * as z from 'zod'
import { askGitea, type Gitea, tryGitea, valueIn } from './gitea-api.js'

const teamSchema = z.object({ id: z.int(), units_map: z.record(z.string(), z.string()).nullable() })
type Team = z.infer<typeof teamSchema>

const isWriting = (permission = ''): boolean => ['write', 'admin', 'owner'].includes(permission)
const writes = ({ units_map }: Team): boolean => isWriting(units_map?.['repo.code'])

/** A person's repo has none. */
async function teamsOf(gitea: Gitea): Promise<Team[]> {
  const reply = await tryGitea(gitea, 'GET', 'teams')
  return reply.status === 405 ? [] : valueIn(gitea, 'teams', reply, z.array(teamSchema))
}

/** Undefined for what does not exist, or may not be asked. */
async function askIfAllowed<Value>(gitea: Gitea, path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  const reply = await tryGitea(gitea, 'GET', path)
  return reply.status === 403 || reply.status === 404 ? undefined : valueIn(gitea, path, reply, schema)
}

export async function mayWrite(gitea: Gitea, login: string): Promise<boolean> {
  // Those who can be assigned are the writers, and the members of any team.
  const assignees = await askGitea(gitea, 'GET', 'assignees', z.array(z.object({ login: z.string() })))
  if (!assignees.some((user) => user.login === login)) return false
  const [teams, name] = [await teamsOf(gitea), encodeURIComponent(login)]
  if (teams.every(writes)) return true
  for (const { id } of teams.filter(writes)) {
    if (await askIfAllowed(gitea, `/teams/${id}/members/${name}`, z.object({}))) return true
  }
  const own = await askIfAllowed(gitea, `collaborators/${name}/permission`, z.object({ permission: z.string() }))
  return isWriting(own?.permission)
}
