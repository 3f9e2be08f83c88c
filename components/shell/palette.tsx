import clsx from "clsx";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { paths } from "@/components/ui/paths";
import { useDebounced } from "@/components/ui/use-debounced";
import { directGroups, useFoundGroups, type Group } from "./destinations";

export function Palette({ onClose }: { onClose: () => void }) {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState("");
  const q = typed.trim();
  const asked = useDebounced(q);
  const found = useFoundGroups(asked);
  const everywhere = {
    heading: "Search",
    destinations: q ? [{ href: paths.search(q), title: `Search for “${q}”` }] : [],
  };
  // Hits for earlier words are left out, or a quick Enter would open one of them.
  const isCurrent = asked === q && !found.searching;
  const groups: Group[] = [...directGroups(q), ...(isCurrent ? found.groups : []), everywhere].filter(
    ({ destinations }) => destinations.length > 0,
  );
  const values = groups.flatMap(({ heading, destinations }) => destinations.map(({ href }) => heading + href));

  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label="Command palette"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={values.includes(picked) ? picked : values[0]}
      onValueChange={(value) => isCurrent && setPicked(value)}
      overlayClassName="fixed inset-0 z-40 bg-scrim"
      contentClassName="popover fixed inset-x-3 top-[10vh] mx-auto max-w-2xl overflow-hidden"
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search aria-hidden className="size-4 text-muted" />
        <Command.Input
          value={typed}
          maxLength={200}
          onValueChange={(text) => {
            setTyped(text);
            setPicked("");
          }}
          placeholder="A page, incident, bot, test, hash or pull request"
          className="h-11 min-w-0 flex-1 text-base outline-none"
        />
      </div>
      <Command.List aria-busy={!isCurrent} tabIndex={0} className="max-h-[60vh] overflow-y-auto p-1 -outline-offset-2">
        {groups.map(({ heading, code, destinations }) => (
          <Command.Group key={heading} heading={<span className="caption block px-2 pt-2 pb-1">{heading}</span>}>
            {destinations.map(({ href, title, hint }) => (
              <Command.Item
                key={href}
                value={heading + href}
                onSelect={() => {
                  onClose();
                  router.push(href);
                }}
                className="flex cursor-pointer items-baseline justify-between gap-4 rounded px-2 py-1.5 aria-selected:bg-accent-soft"
              >
                <span className={clsx("truncate", code && "font-mono text-xs")}>{title}</span>
                {hint && <span className="shrink-0 text-xs text-muted">{hint}</span>}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command.Dialog>
  );
}
