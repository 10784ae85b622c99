// Filters as people type them: `label=V, age>=60`, or the API's JSON.

import { parseJson } from "./api.js";

const ORDERINGS = { ">": "$gt", ">=": "$gte", "<": "$lt", "<=": "$lte" };
const TERM = /^\s*([^=!<>]+?)\s*(!=|>=|<=|=|>|<)\s*(.+?)\s*$/;
const LITERAL = /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/;

export const looksLikeFilter = (text) => text.trim().startsWith("{") || TERM.test(text);

export function parseFilter(text) {
  if (!text?.trim()) return undefined;
  if (text.trim().startsWith("{")) {
    try {
      return parseJson(text);
    } catch (error) {
      throw new Error(`The filter is not valid JSON: ${error.message}`);
    }
  }
  const terms = text.split(",").map(parseTerm);
  return terms.length > 1 ? { $and: terms } : terms[0];
}

function parseTerm(term) {
  const [, name, operator, text] = TERM.exec(term) ?? [];
  if (!name) throw new Error(`“${term.trim()}” is not a condition. Write a filter like label=V, age>=60, or as JSON.`);
  // 208 may have been stored as a number or as text, and people mean either.
  const meanings = LITERAL.test(text) && name !== "$id" ? [parseJson(`[${text}]`)[0], text] : [text];
  if (operator in ORDERINGS) return { [name]: { [ORDERINGS[operator]]: meanings[0] } };
  return { [name]: { [operator === "=" ? "$in" : "$nin"]: meanings } };
}
