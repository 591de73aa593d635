import locales from "@react-aria/optimize-locales-plugin";
import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { operationRoutes } from "../contract/index.ts";

/**
 * Adds preload links for the app's chunks and font to the HTML, so that the browser fetches them in parallel with
 * `main.ts`.
 */
const preloadFirstScreenPlugin: Plugin = {
  name: "preload-first-screen",
  transformIndexHtml: (_, { bundle = {} }) =>
    Object.keys(bundle).flatMap((file) => {
      const createLinkTag = (attrs: object) => ({
        tag: "link",
        injectTo: "head" as const,
        attrs: { ...attrs, href: `/${file}`, crossorigin: true },
      });
      if (/\/(app|react|start|rolldown-runtime)-.*\.js$/.test(file))
        return createLinkTag({ rel: "modulepreload" });
      return file.includes("/inter-latin-wght") ? createLinkTag({ rel: "preload", as: "font" }) : [];
    }),
};

export default defineConfig({
  root: import.meta.dirname,
  plugins: [
    react(),
    tailwind(),
    { ...locales.vite({ locales: ["en-US"] }), enforce: "pre" },
    preloadFirstScreenPlugin,
  ],
  // The client needs only the contract's route table. Inlining the table keeps zod out of the browser bundle.
  define: { API_ROUTES: JSON.stringify(operationRoutes) },
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    // Disable inlining, because the content security policy blocks `data:` fonts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            // The browser compiles these three chunks in parallel, and they compress better than many small files.
            { name: "main", tags: ["$initial"], priority: 2 },
            { name: "react", test: /node_modules.react-dom./, priority: 1 },
            { name: "app", test: /web.start\.tsx$/ },
          ],
        },
      },
    },
    chunkSizeWarningLimit: 700,
  },
});
