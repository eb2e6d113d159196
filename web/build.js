// Bundles the report into dist/, which is committed so that `go build` needs no Node.js.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: { report: "src/report.tsx" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "iife",
  target: ["chrome111", "firefox121", "safari16.4"],
  legalComments: "none",
  banner: { js: `/*!\n${readFileSync("THIRD_PARTY", "utf8")}*/` },
});
