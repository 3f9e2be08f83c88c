import { shortRevision } from "@/components/ui/format";
import { paths } from "@/components/ui/paths";
import { useApi } from "@/lib/api/hooks";
import { listIncidents } from "@/lib/api/incidents";
import { search } from "@/lib/api/search";
import { PAGES } from "./pages";

export interface Destination {
  href: string;
  title: string;
  hint?: string;
}

export interface Group {
  heading: string;
  code?: boolean;
  destinations: Destination[];
}

/** What the words themselves name, with no need to ask the server. */
export function directGroups(q: string): Group[] {
  const direct: Destination[] = [];
  const number = /^(?:incident |#)?(\d{1,9})$/i.exec(q)?.[1];
  if (number) direct.push({ href: paths.incident(Number(number)), title: `Incident ${number}` });
  if (/^(?:[\da-f]{7,64}|(?:[#dr]|rl)?\d+)$/i.test(q)) direct.push({ href: paths.commit(q), title: `Commit ${q}` });
  const pages = PAGES.filter(({ title }) => title.toLowerCase().includes(q.toLowerCase()));
  return [
    {
      heading: "Go to",
      destinations: [...direct, ...pages.map(({ href, title, key }) => ({ href, title, hint: `g ${key}` }))],
    },
  ];
}

export function useFoundGroups(q: string): { groups: Group[]; searching: boolean } {
  const found = useApi(search, q ? { q, limit: 5 } : null);
  const incidents = useApi(listIncidents, { q: q || undefined, tab: q ? "all" : "open", limit: 5 });
  const { tests, commits, bots } = found.data ?? {};
  const groups: Group[] = [
    {
      heading: q ? "Incidents" : "Broken now",
      code: true,
      destinations:
        incidents.data?.items.map(({ id, cause }) => ({
          href: paths.incident(id),
          title: cause.message,
          hint: `#${id}`,
        })) ?? [],
    },
    {
      heading: "Bots",
      destinations:
        bots?.items.map(({ id, name, source }) => ({ href: paths.bot(id), title: name, hint: source })) ?? [],
    },
    {
      heading: "Tests",
      code: true,
      destinations: tests?.items.map(({ name }) => ({ href: paths.test(name), title: name })) ?? [],
    },
    {
      heading: "Commits",
      destinations:
        commits?.items.map(({ sha, subject }) => ({
          href: paths.commit(sha),
          title: subject,
          hint: shortRevision(sha),
        })) ?? [],
    },
  ];
  return { groups, searching: found.isLoading || incidents.isLoading };
}
