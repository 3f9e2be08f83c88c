/** `owns` are the paths that count as being in that part of the site; `key` follows `g`. */
export const PAGES = [
  { href: "/", title: "Incidents", key: "i", owns: ["incidents"] },
  { href: "/bots", title: "Bots", key: "b", owns: ["builds", "logs"] },
  { href: "/commits", title: "Commits", key: "c", owns: ["files"] },
  { href: "/reverts", title: "Reverts", key: "r", owns: [] },
  { href: "/tests", title: "Tests", key: "t", owns: [] },
  { href: "/paste", title: "Paste", key: "p", owns: [] },
  { href: "/search", title: "Search", key: "f", owns: [] },
  { href: "/settings", title: "Settings", key: "s", owns: [] },
];

export function pageAt(pathname: string) {
  const [, first = ""] = pathname.split("/");
  return PAGES.find(({ href, owns }) => href === `/${first}` || owns.some((name) => name === first));
}
