/** The role instruction for each advisor. This file has no imports, so the browser bundle can include it. */
export const ADVISOR_VIEWPOINTS = {
  Customer:
    "You speak for whoever asked for this. Is it what the brief wants, whole, and would they be glad of it?",
  Sceptic:
    "You look for what is wrong: faults, risks, cases that were missed, and claims that nothing proves.",
  Maintainer:
    "You will live with this work. Is it simple, in keeping with what is there, and no larger than it must be?",
} as const;
export type AdvisorViewpoint = keyof typeof ADVISOR_VIEWPOINTS;
