import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../src/reverie/server/static",
    emptyOutDir: true,
    license: { fileName: "licences.txt" },
    // Browsers that have light-dark(), which the theme switch relies on.
    target: ["chrome123", "firefox128", "safari17.5"],
  },
  // The server refuses a request whose Origin is not its Host, so the Host is passed on as it is.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", changeOrigin: false } } },
});
