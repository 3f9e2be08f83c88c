import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";

/** "incident 12" or "incidents 12, 15 and 3 more". */
export function IncidentLinks({ ids, max = 3 }: { ids: number[]; max?: number }) {
  const [only] = ids;
  if (only === undefined) return null;
  if (ids.length === 1) {
    return (
      <Link href={paths.incident(only)} className="whitespace-nowrap">
        incident {only}
      </Link>
    );
  }
  return (
    <span>
      incidents{" "}
      {ids.slice(0, max).map((id, index) => (
        <span key={id}>
          {index > 0 && ", "}
          <Link href={paths.incident(id)} aria-label={`incident ${id}`}>
            {id}
          </Link>
        </span>
      ))}
      {ids.length > max && ` and ${ids.length - max} more`}
    </span>
  );
}
