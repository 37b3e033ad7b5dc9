// Runs the formatters, the linters, the type checker, and every test that is quick and needs only Chromium.
// The build comes first, because it installs the tools and writes the types that tsc reads.
import "./build.js";
import { run, succeeds, WASM } from "./tools.js";

(await import("./browser.js")).setUpChromium();
if (!succeeds("cargo fmt --version && cargo clippy --version")) run("rustup component add rustfmt clippy");
run("cargo fmt --all --check");
run("cargo fmt --manifest-path fuzz/Cargo.toml --check");
run("cargo clippy --workspace --all-targets -- --deny warnings");
run(`cargo clippy --all-targets --target ${WASM} -- --deny warnings`);
run("biome ci --error-on-warnings");
run("node scripts/ruff.js");
run("tsc");
run("tsc --project scripts");
run("cargo test");
run("playwright test --project quick");
console.log("All passed. `npm run test:slow` runs the rest: ignored Rust tests, and browser tests tagged @slow.");
