import react from "@vitejs/plugin-react";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig } from "vite";

/** Once, so that the server sends a third of the bytes and spends nothing on it. */
const compressed = {
  name: "compressed",
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name))));
    }
  },
};

export default defineConfig({
  plugins: [react(), compressed],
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
