import { Monitor, Moon, Sun } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";

export const THEME_OPTIONS = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
] as const;

type Theme = (typeof THEME_OPTIONS)[number]["value"];

export const useTheme = create(persist(() => ({ theme: "system" as Theme }), { name: "missionctl.theme" }));

function applyTheme(): void {
  document.documentElement.dataset.theme = useTheme.getState().theme;
}

applyTheme();
useTheme.subscribe(applyTheme);
