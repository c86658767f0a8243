import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./app/base.css";
import "./app/styleNonce";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ApiError } from "./api/client";
import { App } from "./app/App";
import { prefetchHome } from "./home/prefetch";
import { signInFromAddress } from "./session/signIn";

await signInFromAddress();
if (location.pathname === "/") await prefetchHome();

createRoot(document.getElementById("root")!, {
  // A refusal by the server is shown on the screen, and is no fault of the program's.
  onCaughtError: (error) => error instanceof ApiError || console.error(error),
}).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
