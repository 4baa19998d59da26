// Reading and judging a student's answer. The server says what is right: see `Question` in framework/screen.py.
/** @import { Fields } from "../core/types.js" */
/** @import { Verdict } from "./records.js" */
import { viewValue } from "../core/links.js";

/**
 * Return the answer in a link as words, with its verdict, or null if the link has none.
 * @param {Fields} question
 * @param {string} link
 * @returns {{given: string, verdict: Verdict} | null}
 */
export function judged({ kind, right, tolerance, choices, reached, value }, link) {
  const guess = Number(viewValue(link, "guess"));
  const typed = viewValue(link, "typed");
  if (!guess) return null;
  if (kind === "goal") return { given: value, verdict: reached ? "right" : "wrong" };

  const given = kind === "choice" ? (choices?.[guess - 1] ?? "A prediction was made") : (typed ?? "");
  if (right === undefined) return { given, verdict: "given" };
  const isNearEnough = typed !== null && Math.abs(Number(typed) - right) <= tolerance * (1 + 1e-9);
  const isRight = kind === "choice" ? guess === right : isNearEnough;
  return { given, verdict: isRight ? "right" : "wrong" };
}

/**
 * Return the number that a student has typed, with a point or a comma and perhaps as a percentage. If it cannot be
 * read, `problem` says why.
 * @param {string} text
 */
export function readNumber(text) {
  const spelling = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i;
  const [, digits = "NaN", percent] = spelling.exec(text.trim().replace("−", "-")) ?? [];
  const number = Number((Number(digits.replace(",", ".")) / (percent ? 100 : 1)).toPrecision(12));
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) {
    return { number, problem: `The comma is ambiguous: write ${digits.replace(",", "")} or ${number}.` };
  }
  return { number, problem: Math.abs(number) <= 1e12 ? "" : "Type one number, such as 0.25." };
}
