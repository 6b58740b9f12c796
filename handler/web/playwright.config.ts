import { defineConfig } from '@playwright/test'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? []
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name)))
  const found = process.env.CHROMIUM ?? onPath.find(existsSync)
  if (!found) throw new Error('The tests need Chromium. Install it, or set CHROMIUM to its path.')
  return found
}

export default defineConfig({
  testDir: 'tests',
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    locale: 'en-GB',
    launchOptions: {
      executablePath: findChromium(),
      // No name resolves, so nothing can leave this machine.
      args: ['--disable-quic', '--disable-sync', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    },
  },
})
