import './app/no-eval'
import '@fontsource-variable/inter/wght.css'
import './styles/theme.css'
import './styles/base.css'
import './styles/controls.css'
import './styles/surfaces.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { I18nProvider } from 'react-aria-components'
import { createRoot } from 'react-dom/client'
import { queryClient } from './api/hooks'
import { App } from './app/app'
import './app/closing'

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <I18nProvider locale="en-GB">
      <App />
    </I18nProvider>
  </QueryClientProvider>,
)
