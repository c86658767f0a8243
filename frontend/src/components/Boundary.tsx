import { Button, Center, Loader } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { Component, Suspense, type ReactNode } from "react";
import { Link } from "react-router";
import { ApiError } from "../api/client";
import { queryClient } from "../api/queryClient";
import { Notice } from "./Notice";

interface Props {
  /** Kept while loading, so that the page does not jump. */
  height?: number | string;
  children: ReactNode;
}

/** The loading and failed states of all that is inside, which can then be written as if its data were there. */
export class Boundary extends Component<Props, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  componentWillUnmount() {
    if (this.state.error) forgetFailures();
  }

  retry = () => {
    // Anything else is a fault in the page, or a part of it that an upgrade has replaced.
    if (!(this.state.error instanceof ApiError)) return location.reload();
    forgetFailures();
    this.setState({ error: undefined });
  };

  render() {
    const { height = 200, children } = this.props;
    const { error } = this.state;
    if (error) {
      return (
        <Notice icon={IconAlertTriangle} title="This cannot be shown" text={error.message} height={height}>
          {error instanceof ApiError && [403, 404].includes(error.status) ? (
            <Button variant="default" component={Link} to="/">
              All cohorts
            </Button>
          ) : (
            <Button variant="default" onClick={this.retry}>
              Try again
            </Button>
          )}
        </Notice>
      );
    }
    return <Suspense fallback={<Loading height={height} />}>{children}</Suspense>;
  }
}

export function Loading({ height }: Pick<Props, "height">) {
  return (
    <Center h={height}>
      <Loader role="status" aria-label="Loading" size="sm" />
    </Center>
  );
}

/** A failure that stayed in the cache would be thrown again, without the server being asked. */
export function forgetFailures() {
  queryClient.removeQueries({ predicate: ({ state }) => state.status === "error" && state.data === undefined });
}
