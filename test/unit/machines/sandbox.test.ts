import { expect, test, vi } from 'vitest'
import { inElectron } from '../../e2e/support/drivers'

vi.mock('@playwright/test', () => ({ _electron: { launch: (options) => Promise.reject(options) } }))

test.skipIf(!process.getuid)(
  'the tests start Electron with its sandbox, which Playwright would turn off',
  async () => {
    vi.spyOn(process, 'getuid').mockReturnValueOnce(1000)
    await expect(inElectron('electron', { userDataPath: 'profile' })).rejects.toMatchObject({
      chromiumSandbox: true,
    })
  },
)
