import { useRef } from "react";
import { Outlet, ScrollRestoration, useLocation } from "react-router";
import { Boundary } from "../components/Boundary";
import { signedOut } from "../session/ending";
import { SignedOut } from "../session/SignedOut";
import { useStore } from "../store";
import { useFocusAfterDialogs, useFocusOnArrival } from "./focus";
import { Header } from "./Header";

export function Shell() {
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  useFocusOnArrival(main);
  useFocusAfterDialogs();
  if (useStore(signedOut)) return <SignedOut />;
  return (
    <>
      <a
        href="#main"
        className="skip-link"
        onClick={(event) => {
          event.preventDefault();
          main.current?.focus();
        }}
      >
        Skip to the content
      </a>
      <Header />
      <main id="main" ref={main} tabIndex={-1}>
        {/* The key gives each screen a fresh start, with no state or failure left over from the last. */}
        <Boundary key={pathname} height="70vh">
          <Outlet />
        </Boundary>
      </main>
      <ScrollRestoration />
    </>
  );
}
