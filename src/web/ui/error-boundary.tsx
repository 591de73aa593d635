import { Component, type ReactNode } from "react";

interface Props {
  /** When this value changes, the error state is cleared and `children` are rendered again. */
  resetKey: unknown;
  fallback: ReactNode;
  children: ReactNode;
}

/** Renders `fallback` if `children` throw during rendering, so that the error does not unmount the whole app. */
export class ErrorBoundary extends Component<Props, { hasFailed: boolean; resetKey?: unknown }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: { resetKey?: unknown }) {
    return resetKey === state.resetKey ? null : { hasFailed: false, resetKey };
  }

  override render() {
    return this.state.hasFailed ? this.props.fallback : this.props.children;
  }
}
