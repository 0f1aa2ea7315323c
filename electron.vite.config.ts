import { chmod } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

// Read by resources/packaging/write-notices.js.
const license = { fileName: 'licences.json' }

// npm sets this bit when it links a command, but a rebuild would lose it.
const executableCli: Plugin = {
  name: 'executable-cli',
  writeBundle: ({ dir = '' }) => chmod(join(dir, 'cli.js'), 0o755),
}

// Whatever is not in `dependencies` is bundled, which is what lets a process start quickly.
export default defineConfig({
  main: {
    // fflate's ES build declares a `require`, which clashes with the one that electron-vite adds.
    resolve: {
      alias: [{ find: /^fflate$/, replacement: createRequire(import.meta.url).resolve('fflate') }],
    },
    plugins: [executableCli],
    build: {
      license,
      target: 'node20',
      // Our pipelines need three of its hundreds of files, which take a twentieth of a second to load.
      externalizeDeps: { exclude: ['itk-wasm'] },
      rolldownOptions: {
        input: {
          desktop: 'main/desktop/index.ts',
          cli: 'main/cli/index.ts',
          worker: 'main/jobs/worker.ts',
        },
        // Chunks stay beside the entries, two levels below the package, as their sources are.
        output: {
          format: 'es',
          chunkFileNames: '[name]-[hash].js',
          // Comments are a sixth of what a process must read. The licences ship in a file of their own.
          comments: false,
        },
      },
    },
  },
  // A sandboxed preload must be one CommonJS file.
  preload: {
    build: {
      rolldownOptions: {
        input: { index: 'preload/index.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    build: {
      license,
      minify: true,
      // The content policy admits no `data:` fonts.
      assetsInlineLimit: 0,
      // Read from disk, not over a network.
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: 'renderer/index.html',
        // Libraries mark modules "use client" for servers, of which we have none.
        checks: { moduleLevelDirective: false },
      },
    },
  },
})
