import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { embedCore, sealPage } from "./build/plugins.ts";
import { refuseUngoverned } from "./build/ungoverned.ts";

export default defineConfig({
  plugins: [embedCore(), refuseUngoverned(), viteSingleFile(), sealPage()],
  // Chromium refuses module workers on file://.
  worker: { format: "iife", plugins: () => [refuseUngoverned()] },
  build: { outDir: "../dist", emptyOutDir: true, modulePreload: false, reportCompressedSize: false },
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
});
