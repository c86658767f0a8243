import { Outlet, ScrollRestoration, useLocation } from "react-router";
import { connection } from "../api/client";
import { Boundary } from "../components/Boundary";
import { SignedOut } from "../session/SignedOut";
import { useStore } from "../store";
import { Header } from "./Header";

export function Shell() {
  const { pathname } = useLocation();
  if (useStore(connection) === "signed-out") return <SignedOut />;
  return (
    <>
      <Header />
      <main>
        {/* The key gives each screen a fresh start, with no state or failure left over from the last. */}
        <Boundary key={pathname} height="70vh">
          <Outlet />
        </Boundary>
      </main>
      <ScrollRestoration />
    </>
  );
}
