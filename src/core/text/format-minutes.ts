export function formatMinutes(minutes: number): string {
  if (minutes === 0) return "0";
  if (minutes < 1) return "<1 min";
  if (minutes < 120) return `${Math.round(minutes)} min`;
  return `${(minutes / 60).toLocaleString("en-US", { maximumFractionDigits: minutes < 600 ? 1 : 0 })} h`;
}
