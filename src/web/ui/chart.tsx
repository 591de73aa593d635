import clsx from "clsx";
import { useState } from "react";

interface ChartPoint {
  /** Label on the horizontal axis, such as a date or a task id. Must be unique within the chart. */
  label: string;
  /** Null means unknown; the point is omitted rather than drawn as 0. */
  value: number | null;
  /** Annotation for this point, drawn as a numbered vertical line and listed under the chart. */
  annotation?: string;
}

interface Props {
  title: string;
  kind: "line" | "bars";
  points: ChartPoint[];
  /** Text beside the title, such as a total. The value of the hovered point replaces it. */
  summary?: string;
  /** Range of the vertical axis. Defaults to 0 through the maximum value. */
  range?: [low: number, high: number];
  format?(value: number): string;
}

const CHART_HEIGHT_PX = 104;
const PLOT_TOP_PX = 18;
const PLOT_BOTTOM_PX = CHART_HEIGHT_PX - 6;

/**
 * Formats `fraction` as a percentage. Horizontal coordinates are percentages so that the chart fits any width without
 * measuring.
 */
function formatPercentage(fraction: number): string {
  return `${fraction * 100}%`;
}

/** Renders a small line or bar chart, plus a table of the same values for screen readers. */
export function Chart({ title, kind, points, summary, range, format = String }: Props) {
  const [hoveredPoint, setHoveredPoint] = useState<ChartPoint | null>(null);
  const [low, high] = range ?? [0, Math.max(0, ...points.map(({ value }) => value ?? 0)) || 1];
  const step = 1 / points.length;
  const getX = (point: ChartPoint) => (points.indexOf(point) + 0.5) * step;
  const getY = (value: number) =>
    PLOT_BOTTOM_PX - ((value - low) / (high - low)) * (PLOT_BOTTOM_PX - PLOT_TOP_PX);
  const formatPoint = ({ value }: ChartPoint) => (value === null ? "none" : format(value));
  const plottedPoints = points.flatMap((point) =>
    point.value === null ? [] : { point, x: getX(point), y: getY(point.value) },
  );
  const annotatedPoints = points.filter((point) => point.annotation);

  return (
    <figure className="relative min-w-0 text-xs">
      <figcaption className="flex items-baseline justify-between gap-3">
        <span className="font-medium text-sm">{title}</span>
        <span className="truncate text-faint tabular-nums">
          {hoveredPoint ? `${hoveredPoint.label}: ${formatPoint(hoveredPoint)}` : summary}
        </span>
      </figcaption>
      <div aria-hidden className="grid grid-cols-[auto_1fr] gap-x-2 text-2xs text-faint tabular-nums">
        <div className="-mb-0.5 flex flex-col justify-between pt-2.5 text-right">
          <span>{format(high)}</span>
          <span>{format(low)}</span>
        </div>
        <svg aria-hidden width="100%" height={CHART_HEIGHT_PX} onPointerLeave={() => setHoveredPoint(null)}>
          {[PLOT_TOP_PX, (PLOT_TOP_PX + PLOT_BOTTOM_PX) / 2, PLOT_BOTTOM_PX].map((y) => (
            <line key={y} x2="100%" y1={y} y2={y} className="stroke-line" />
          ))}
          {annotatedPoints.map((point, index) => (
            <svg aria-hidden key={point.label} x={formatPercentage(getX(point))} overflow="visible">
              <line y1={13} y2={PLOT_BOTTOM_PX} strokeDasharray="2 3" className="stroke-faint" />
              <text y={10} textAnchor="middle" className="fill-soft font-medium">
                {index + 1}
              </text>
            </svg>
          ))}
          {plottedPoints.map(({ point, x, y }, index) => {
            const next = plottedPoints[index + 1];
            return kind === "bars" ? (
              <rect
                key={point.label}
                x={formatPercentage(x - step * 0.35)}
                width={formatPercentage(step * 0.7)}
                y={y}
                height={PLOT_BOTTOM_PX - y}
                rx={1.5}
                className="fill-accent"
              />
            ) : (
              <g key={point.label} className="fill-accent stroke-accent">
                {next && (
                  <line
                    x1={formatPercentage(x)}
                    y1={y}
                    x2={formatPercentage(next.x)}
                    y2={next.y}
                    strokeWidth={1.5}
                  />
                )}
                <circle cx={formatPercentage(x)} cy={y} r={2.5} />
              </g>
            );
          })}
          {points.map((point) => (
            <rect
              key={point.label}
              x={formatPercentage(getX(point) - step / 2)}
              width={formatPercentage(step)}
              height={CHART_HEIGHT_PX}
              className={clsx(point.label === hoveredPoint?.label ? "fill-wash" : "fill-transparent")}
              onPointerEnter={() => setHoveredPoint(point)}
            />
          ))}
        </svg>
        <AxisLabels labels={points.map(({ label }) => label)} />
      </div>
      {annotatedPoints.length > 0 && (
        <ol className="mt-2 grid list-decimal gap-1 pl-5 text-soft">
          {annotatedPoints.map(({ label, annotation }) => (
            <li key={label} className="wrap-anywhere whitespace-pre-line">
              <span className="text-faint">{label}:</span> {annotation}
            </li>
          ))}
        </ol>
      )}
      <div className="sr-only">
        <table aria-label={title}>
          <tbody>
            {points.map((point) => (
              <tr key={point.label}>
                <th scope="row">{point.label}</th>
                <td>{formatPoint(point)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}

const MAX_LABEL_COUNT = 6;

/** Shows all `labels` if there are at most `MAX_LABEL_COUNT`, otherwise only the first and the last. */
function AxisLabels({ labels }: { labels: string[] }) {
  const showsAllLabels = labels.length <= MAX_LABEL_COUNT;
  return (
    <div className="col-start-2 flex min-w-0 justify-between">
      {(showsAllLabels ? labels : [labels[0], labels.at(-1)]).map((label) => (
        <span key={label} className={clsx("truncate", showsAllLabels && "flex-1 text-center")}>
          {label}
        </span>
      ))}
    </div>
  );
}
