import clsx from "clsx";

const STEP = 10;
const HEIGHT = 40;
/** The height of the baseline, and of a zero. */
const STUB = 1;

export interface DayBar {
  day: string;
  /** From the bottom up, each as a share of the chart's height. Empty for a day without builds. */
  parts: { share: number; fill: string }[];
  text: string;
}

function Bar({ day, parts, text, x }: DayBar & { x: number }) {
  const heights = parts.map(({ share }, index) => Math.max(share * HEIGHT, index === 0 ? STUB : 0));
  return (
    <g className="hover:opacity-70">
      <title>{`${day}: ${text}`}</title>
      <rect x={x} width={STEP - 2} height={HEIGHT} className={parts.length > 0 ? "fill-sunken" : "fill-transparent"} />
      <rect x={x} y={HEIGHT - STUB} width={STEP - 2} height={STUB} className="fill-line" />
      {parts.map(({ fill }, index) => {
        const top = heights.slice(0, index + 1).reduce((sum, height) => sum + height);
        return <rect key={index} x={x} y={HEIGHT - top} width={STEP - 2} height={heights[index]} className={fill} />;
      })}
    </g>
  );
}

export function DayBars({ label, bars, className }: { label: string; bars: DayBar[]; className: string }) {
  const spoken = bars.filter(({ parts }) => parts.length > 0).map(({ day, text }) => `${day}: ${text}`);
  return (
    <svg
      role="img"
      aria-label={`${label}. ${spoken.join("; ")}`}
      viewBox={`0 0 ${bars.length * STEP - 2} ${HEIGHT}`}
      preserveAspectRatio="none"
      className={clsx("w-full", className)}
    >
      {bars.map((bar, index) => (
        <Bar key={bar.day} x={index * STEP} {...bar} />
      ))}
    </svg>
  );
}
