// The benchmark's rows, in named groups. A group gets a fresh page and a function that opens others. It yields
// a `Row` of report.js, or Markdown to go under the table.
import * as drawing from "./groups/drawing.js";
import * as editing from "./groups/editing.js";
import * as exhibits from "./groups/exhibits.js";
import * as families from "./groups/families.js";
import * as fitting from "./groups/fitting.js";
import * as footprint from "./groups/footprint.js";
import { peers } from "./groups/peers.js";
import { tidy } from "./groups/tidiness.js";

export const groups = { ...fitting, tidy, ...families, ...exhibits, ...editing, ...drawing, ...footprint, peers };

/** These take long, and run only when named. */
export const ON_REQUEST = ["peers", "endurance"];
