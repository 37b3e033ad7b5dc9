// Filled in by scripts/build.js.
/** The wasm, gzipped and in base64. */
declare const warpweftWasm: string;
declare const PAGE_TEMPLATE: string;
declare const MARKUP: string;
declare const STYLES: string;
declare const WORDS_STYLE: string;
/** The style sheet and the script of reveal.js, in their tags. */
declare const REVEAL_GZIP_BASE64: string;
/** As text, a function that runs the whole bundle. */
declare const warpweftBundle: { toString(): string };
/** esbuild runs a required module at the call, where an imported one would run first. */
declare function require(path: string): void;
