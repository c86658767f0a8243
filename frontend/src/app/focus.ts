/** Where the keyboard's focus goes when what held it leaves the page. */

import { useEffect, useRef, type RefObject } from "react";
import { useLocation } from "react-router";

/** After a change of screen, to the top of the new one, unless that has taken it already. */
export function useFocusOnArrival(main: RefObject<HTMLElement | null>) {
  const { pathname } = useLocation();
  const last = useRef(pathname);
  useEffect(() => {
    if (last.current !== pathname && !main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    last.current = pathname;
  }, [pathname, main]);
}

/** After a dialog, back to what opened it. Mantine does so only for one that stays mounted, and ours do not. */
export function useFocusAfterDialogs() {
  useEffect(() => {
    let opener: HTMLElement | undefined;
    const closing = new MutationObserver(() => {
      if (document.querySelector("[aria-modal]")) return;
      closing.disconnect();
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true });
    });
    function note({ target, relatedTarget: from }: FocusEvent) {
      if (!(target instanceof HTMLElement)) return;
      if (target.closest("[aria-modal]")) closing.observe(document.body, { childList: true, subtree: true });
      else if (!target.closest("[role=menu]")) opener = target;
      // A menu hands the focus back to its button a moment after it closes, also where its item has opened a dialog.
      const stolen = target === opener && target.ariaHasPopup === "menu";
      if (stolen && from instanceof HTMLElement && from.closest("[aria-modal]")) from.focus();
    }
    addEventListener("focusin", note);
    return () => {
      removeEventListener("focusin", note);
      closing.disconnect();
    };
  }, []);
}
