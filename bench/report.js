// Goals for figures, and how figures are printed.

export const atMost = (limit) => ({ words: `≤ ${limit.toLocaleString("en")}`, isMet: (figure) => figure <= limit });
export const atLeast = (limit) => ({ words: `≥ ${limit.toLocaleString("en")}`, isMet: (figure) => figure >= limit });

export function rounded(figure) {
  const digits = figure < 1 ? 3 : figure < 10 ? 1 : 0;
  return figure.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export const tableRow = (cells) => `| ${cells.join(" | ")} |`;
