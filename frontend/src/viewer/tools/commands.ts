/** One list of commands gives the keys and their help sheet, so that neither can fall behind the other. */

import { useHotkeys, type HotkeyItem } from "@mantine/hooks";
import { useEffect } from "react";
import { createStore } from "../../store";

export interface Command {
  /** As `useHotkeys` takes them. The help sheet shows the first. */
  keys: string[];
  label: string;
  run: () => void;
}

export const shortcuts = createStore<{ group: string; rows: [key: string, label: string][] }[]>([]);

/** Which digits and signs need Shift differs: on a French keyboard, every digit does. */
const onAnyKeyboard = (key: string) => (/^([^a-z]|\[plus\])$/.test(key) ? [key, `shift+${key}`] : [key]);

/** The keys work, and are listed under `group`, for as long as the caller is there. */
export function useCommands(group: string, commands: Command[]) {
  useHotkeys(
    commands.flatMap(({ keys, run }) =>
      keys
        .flatMap(onAnyKeyboard)
        .map((key): HotkeyItem => [
          key,
          (event: KeyboardEvent) => isForTheSlide(event) && (event.preventDefault(), run()),
          { preventDefault: false },
        ]),
    ),
    [],
  );
  const written = JSON.stringify(commands.map(({ keys, label }) => [keys[0], label]));
  useEffect(() => {
    const own = { group, rows: JSON.parse(written) as [string, string][] };
    shortcuts.set([...shortcuts.get(), own]);
    return () => shortcuts.set(shortcuts.get().filter((other) => other !== own));
  }, [group, written]);
}

/** Dialogs and menus have keys of their own. */
export const isForTheSlide = ({ target }: KeyboardEvent) =>
  !(target as Element).closest(
    "[role=dialog], [role=menu], textarea, input:not([readonly], [type=checkbox], [type=radio])",
  );
