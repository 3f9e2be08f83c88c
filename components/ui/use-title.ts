import { useEffect } from "react";

/** Sharpens the tab's title once the page's data is there. */
export function useTitle(title: string): void {
  useEffect(() => {
    const wanted = `${title.replace(/\s+/g, " ").slice(0, 120).trim()} · botsheriff`;
    const apply = () => {
      if (document.title !== wanted) document.title = wanted;
    };
    apply();
    // Next streams the route's own title, which may arrive after this one.
    const observer = new MutationObserver(apply);
    observer.observe(document.head, { childList: true, subtree: true, characterData: true });
    return () => observer.disconnect();
  }, [title]);
}
