// The layers of docs/architecture.md: each part, and the other parts that it may import.
const layers = {
  'main/engine': ['wasm/kernels'],
  'main/contract': ['main/engine'],
  'main/rules': ['main/engine', 'main/contract'],
  'main/formats': ['main/engine', 'main/contract', 'main/rules', 'wasm'],
  'main/store': ['main/engine', 'main/contract', 'main/rules'],
  'main/report': ['main/engine', 'main/contract', 'main/rules'],
  'main/jobs': [
    'main/engine',
    'main/contract',
    'main/rules',
    'main/formats',
    'main/report',
    'wasm',
  ],
  'main/services': [
    'main/contract',
    'main/rules',
    'main/store',
    'main/formats/write-atomically',
    'main/formats/refuse-to-overwrite',
    'main/formats/replace-together',
    'main/formats/scratch-folder',
  ],
  'main/desktop': ['main/contract', 'main/rules', 'main/services', 'main/formats/write-atomically'],
  'main/cli': ['main/contract', 'main/rules', 'main/services'],
  preload: ['main/contract'],
  renderer: [
    'main/contract',
    'main/rules',
    'main/report/figures',
    'main/engine/image',
    'main/engine/editing',
  ],
}

const anyOf = (parts) => `^(${parts.join('|')})(/|\\.ts$)`

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([part, allowed]) => ({
      name: `layer-${part.replace('main/', '')}`,
      severity: 'error',
      from: { path: anyOf([part]) },
      to: { path: '^(main|preload|renderer|wasm|test)/', pathNot: anyOf([part, ...allowed]) },
    })),
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'pure-parts-use-no-node',
      severity: 'error',
      from: {
        path: anyOf([
          'main/engine',
          'main/contract',
          'main/rules',
          'main/report/figures',
          'renderer',
        ]),
      },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'electron-in-the-shell-only',
      severity: 'error',
      from: { pathNot: anyOf(['main/desktop', 'preload']) },
      to: { path: '(^|/)node_modules/electron/|^electron$' },
    },
    {
      name: 'sqlite-in-the-driver-only',
      severity: 'error',
      from: { pathNot: '^main/store/driver\\.ts$' },
      to: { path: '(^|/)node_modules/sqlite3/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node'] },
  },
}
