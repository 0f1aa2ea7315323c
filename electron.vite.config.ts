import { createRequire } from 'node:module'
import { defineConfig } from 'electron-vite'

// Whatever is not in `dependencies` is bundled, which is what lets a process start quickly.
export default defineConfig({
  main: {
    // fflate's ES build declares a `require`, which clashes with the one that electron-vite adds.
    resolve: {
      alias: [{ find: /^fflate$/, replacement: createRequire(import.meta.url).resolve('fflate') }],
    },
    build: {
      target: 'node20',
      rolldownOptions: {
        input: {
          desktop: 'main/desktop/index.ts',
          cli: 'main/cli/index.ts',
          worker: 'main/jobs/worker.ts',
        },
        // Chunks stay beside the entries, two levels below the package, as their sources are.
        output: { format: 'es', chunkFileNames: '[name]-[hash].js' },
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
