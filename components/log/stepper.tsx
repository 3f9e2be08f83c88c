import { ChevronDown, ChevronUp } from "lucide-react";
import { IconButton } from "@/components/ui/button";

export type Direction = 1 | -1;

/** The first of the sorted `lines` past `from`, going round at the ends. */
export function lineAfter(lines: number[], from: number, direction: Direction): number | undefined {
  return direction === 1
    ? (lines.find((line) => line > from) ?? lines[0])
    : (lines.findLast((line) => line < from) ?? lines.at(-1));
}

interface StepperProps {
  what: string;
  status: string;
  disabled?: boolean;
  onStep: (direction: Direction) => void;
}

export function Stepper({ what, status, disabled, onStep }: StepperProps) {
  return (
    <span className="flex shrink-0 items-center">
      <span role="status" className="pr-1 text-xs whitespace-nowrap text-muted tabular-nums">
        {status}
      </span>
      <IconButton icon={ChevronUp} label={`Previous ${what}`} disabled={disabled} onClick={() => onStep(-1)} />
      <IconButton icon={ChevronDown} label={`Next ${what}`} disabled={disabled} onClick={() => onStep(1)} />
    </span>
  );
}
