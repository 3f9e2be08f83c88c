import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { PAGES } from "./pages";

export type Overlay = "palette" | "help";

const TAKES_KEYS = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]";

/** Focus is the selection, so Enter, Tab and screen readers need nothing more, and a refresh cannot move it. */
function moveThroughRows(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
  const rowOf = (link: HTMLElement) => link.closest("[data-row]") ?? link;
  const at = links.findIndex((link) => rowOf(link).contains(document.activeElement));
  const next = at < 0 ? links.find((link) => link.getBoundingClientRect().top >= 0) : links[at + step];
  if (!next) return;
  next.focus({ preventScroll: true });
  rowOf(next).scrollIntoView({ block: "nearest" });
}

/** The keys that work on every page. */
export function useKeys(open: (overlay: Overlay) => void): void {
  const router = useRouter();
  useEffect(() => {
    let previous = "";

    function search(): void {
      const field = document.querySelector<HTMLInputElement>("[data-page-search]");
      if (!field) return open("palette");
      field.focus();
      field.select();
    }

    function actionFor({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): (() => void) | undefined {
      if (ctrlKey || metaKey || altKey) return key === "k" && !altKey ? () => open("palette") : undefined;
      if (!(target instanceof HTMLElement)) return undefined;
      if (key === "Escape" && target.matches("[data-page-search]")) return () => target.blur();
      if (target.closest(TAKES_KEYS)) return undefined;
      const page = previous === "g" && PAGES.find((candidate) => candidate.key === key);
      previous = key;
      if (page) return () => router.push(page.href);
      return { j: () => moveThroughRows(1), k: () => moveThroughRows(-1), "/": search, "?": () => open("help") }[key];
    }

    function onKeyDown(event: KeyboardEvent): void {
      const action = event.defaultPrevented ? undefined : actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
    }

    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [open, router]);
}
