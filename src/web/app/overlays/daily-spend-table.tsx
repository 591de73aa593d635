import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Spend } from "../../../contract/views/admission.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { createQueryOptions, useSettings } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { formatCount } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { formatDay } from "../../ui/text/time.tsx";

const INITIAL_DAY_COUNT = 7;

function SpendCells({ spend: { tokens, cost, estimated, unpriced } }: { spend: Spend }) {
  return (
    <>
      <td className="py-1 pl-3 text-right">{formatCount(tokens)}</td>
      <td className="py-1 pl-3 text-right">
        {cost === null ? "Unknown" : `${estimated ? "about " : ""}$${cost.toFixed(2)}`}
        {cost !== null && unpriced > 0 && (
          <span className="block font-normal text-faint text-xs">
            plus {pluralize(unpriced, "token")} unpriced
          </span>
        )}
      </td>
    </>
  );
}

function DailyBudget() {
  const settings = useSettings();
  if (!settings) return null;
  const { "budget.dayCost": cost, "budget.dayTokens": tokens } = settings;
  const caps = [cost && `$${cost.toFixed(2)}`, tokens && pluralize(tokens, "token")].filter(Boolean);
  return (
    <p className="mt-4 border-t pt-3 text-faint text-xs">
      {caps.length > 0
        ? `Work pauses at ${caps.join(" or ")} a day, unless you allow more.`
        : "There is no daily budget."}{" "}
      A cost marked “about” is estimated from your price table.{" "}
      <Link href="/settings/budgets" className="link" onClick={() => setActiveOverlay(null)}>
        Budgets and prices
      </Link>
    </p>
  );
}

export function DailySpendTable() {
  const [days, setDays] = useState(INITIAL_DAY_COUNT);
  const spend = useQuery({ ...createQueryOptions("spend", { days }), placeholderData: keepPreviousData });
  return (
    <>
      <QueryBoundary query={spend}>
        {({ items, next }) =>
          items.length === 0 ? (
            <EmptyState
              icon={Coins}
              title="Nothing spent yet"
              text="What agents use shows here, by day and agent."
            />
          ) : (
            <>
              <table className="w-full tabular-nums [&_td]:align-top [&_th]:align-top">
                <thead className="text-faint text-xs">
                  <tr className="*:pb-1 *:font-normal">
                    <th className="text-left">Day and agent</th>
                    <th className="text-right">Tokens</th>
                    <th className="text-right">Cost</th>
                  </tr>
                </thead>
                {items.map((day) => (
                  <tbody key={day.day} className="border-t">
                    <tr className="font-medium">
                      <th scope="rowgroup" className="py-1 text-left font-medium">
                        {formatDay(new Date(`${day.day}T00:00`))}
                      </th>
                      <SpendCells spend={day} />
                    </tr>
                    {day.agents.map((agent) => (
                      <tr key={agent.agent} className="text-soft">
                        <th scope="row" className="wrap-anywhere py-1 pl-3 text-left font-normal">
                          {agent.agent}
                        </th>
                        <SpendCells spend={agent} />
                      </tr>
                    ))}
                  </tbody>
                ))}
              </table>
              {next !== null && (
                <Button size="small" className="mt-2" onPress={() => setDays(Math.min(days * 3, 3660))}>
                  Show earlier days
                </Button>
              )}
            </>
          )
        }
      </QueryBoundary>
      <DailyBudget />
    </>
  );
}
