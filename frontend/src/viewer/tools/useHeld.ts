import { useWindowEvent } from "@mantine/hooks";
import { useState } from "react";
import { isForTheSlide } from "./commands";

/** Whether a letter's key is down. */
export function useHeld(letter: string): boolean {
  const [held, setHeld] = useState(false);
  const isIt = (event: KeyboardEvent) => event.key?.toLowerCase() === letter;
  useWindowEvent(
    "keydown",
    (event) => isIt(event) && !event.ctrlKey && !event.metaKey && isForTheSlide(event) && setHeld(true),
  );
  useWindowEvent("keyup", (event) => isIt(event) && setHeld(false));
  useWindowEvent("blur", () => setHeld(false));
  return held;
}
