import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../backend/slidesage_backend/static",
    emptyOutDir: true,
    // Plotly is one piece, and is fetched only when a chart is shown.
    chunkSizeWarningLimit: 1600,
    reportCompressedSize: false,
    license: { fileName: "assets/licences.md" },
  },
  // The server refuses a change whose Origin is not its Host, so the Host must pass through.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8642", changeOrigin: false } } },
});
