import { defineConfig } from 'electron-vite'

// Whatever is not in `dependencies` is bundled, which is what lets a process start quickly.
export default defineConfig({
  main: {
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
})
