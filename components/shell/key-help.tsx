import { Kbd } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { PAGES } from "./pages";

const KEYS = [
  { keys: ["j"], does: "Next row" },
  { keys: ["k"], does: "Previous row" },
  { keys: ["Enter"], does: "Open the row" },
  { keys: ["/"], does: "Filter or search" },
  { keys: ["Esc"], does: "Leave a filter or dialog" },
  { keys: ["Ctrl K"], does: "Command palette (or ⌘ K)" },
  { keys: ["?"], does: "This list" },
  ...PAGES.map(({ key, title }) => ({ keys: ["g", key], does: `Go to ${title}` })),
];

export function KeyHelp({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" description="They work on every page, unless you are typing." onClose={onClose}>
      <dl className="gap-x-8 sm:columns-2">
        {KEYS.map(({ keys, does }) => (
          <div key={does} className="flex items-center justify-between gap-2 py-1">
            <dt>{does}</dt>
            <dd className="flex shrink-0 gap-1">
              {keys.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
