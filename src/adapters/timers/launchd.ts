import { homedir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { limits } from '../../limits.js'
import { escapeMarkup } from '../../text/markup.js'
import { demand, readIfThere, removeFiles, type Scheduler, succeeds, writeFiles } from './scheduler.js'

/**
 * An empty calendar interval is every minute and, unlike `StartInterval`, fires on waking. Any `ProcessType` but
 * `Interactive` throttles the CPU and the disk, for the workers too.
 */
const plist = (label: string, script: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>${label}</string>
  <key>ProgramArguments</key>
  <array>
    <string>/bin/sh</string>
    <string>${escapeMarkup(script)}</string>
  </array>
  <key>StartCalendarInterval</key>
  <dict/>
  <key>ProcessType</key>
  <string>Interactive</string>
  <key>AbandonProcessGroup</key>
  <true/>
</dict>
</plist>
`

/** `bootout` returns before launchd has let go of the label, and until then `bootstrap` fails. */
async function succeedsOnceFree(bootstrap: string[]): Promise<boolean> {
  const deadline = performance.now() + limits.launchdUnloadMs
  while (performance.now() < deadline) {
    if (await succeeds(bootstrap)) return true
    await sleep(250)
  }
  return false
}

export function launchd(name: string, script: string): Scheduler {
  const domain = `gui/${process.getuid?.()}`
  const file = { path: join(homedir(), 'Library', 'LaunchAgents', `${name}.plist`), text: plist(name, script) }
  const isActive = (): Promise<boolean> => succeeds(['launchctl', 'print', `${domain}/${name}`])
  const bootout = ['launchctl', 'bootout', `${domain}/${name}`]
  const bootstrap = ['launchctl', 'bootstrap', domain, file.path]
  return {
    files: [file],
    read: readIfThere,
    async arm() {
      await writeFiles([file])
      // A job that is loaded cannot be loaded again.
      if (await isActive()) {
        await demand(bootout)
        if (await succeedsOnceFree(bootstrap)) return
      }
      await demand(bootstrap)
    },
    async disarm() {
      if (await isActive()) await demand(bootout)
      await removeFiles([file])
    },
    isActive,
  }
}
