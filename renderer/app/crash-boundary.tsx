import { Bug } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { Button } from '../components/controls/button'
import { EmptyState } from '../components/layout/empty-state'

interface State {
  readonly error: Error | null
}

/** Keeps a bug in one screen from blanking the window. */
export class CrashBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null }

  static getDerivedStateFromError(error: Error): State {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (!error) return this.props.children
    return (
      <EmptyState
        icon={Bug}
        title="This screen could not be drawn"
        actions={<Button onPress={() => this.setState({ error: null })}>Try again</Button>}
      >
        Your workspace is unharmed. If it happens again, please report this: {error.message}
      </EmptyState>
    )
  }
}
