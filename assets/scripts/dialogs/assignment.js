// The fields with which Share and Export set a task for students: a title, a question, and what is hidden at first.
import { inputById, listen } from "../core/dom.js";
import { viewValue } from "../core/links.js";

/** @typedef {"share" | "saving"} Form The first part of its fields' ids. */

/** @param {Form} form */
function fieldsOf(form) {
  const [title, question, hide, curves] = ["title", "question", "hide", "curves"].map((name) =>
    inputById(`${form}-${name}`),
  );
  return { title, question, hide, curves };
}

/**
 * Return the fields as keys of a link's view. What is shared or saved begins here, so it has no earlier start.
 * @param {Form} form
 */
export function assignmentIn(form) {
  const { title, question, hide, curves } = fieldsOf(form);
  return {
    title: title.value.trim(),
    question: question.value.trim(),
    hide: hide.checked,
    hide_curves: curves.checked,
    start: "",
  };
}

/**
 * Fill the fields with what a link sets, and leave the others as the user has them.
 * @param {Form} form
 * @param {string} link
 */
export function showAssignment(form, link) {
  const { title, question, hide, curves } = fieldsOf(form);
  const links = [link, viewValue(link, "start") ?? ""];
  const isSet = (/** @type {string} */ key) => links.some((each) => viewValue(each, key) === "true");
  title.value = viewValue(link, "title") ?? title.value;
  question.value = viewValue(link, "question") ?? question.value;
  curves.checked ||= isSet("hide_curves");
  hide.checked ||= isSet("hide") || curves.checked;
}

/**
 * See to it that the curves are never hidden without the numbers. Call this before listening to the form.
 * @param {Form} form
 */
export function startAssignment(form) {
  listen("input", `#${form}-curves`, ({ checked }) => {
    fieldsOf(form).hide.checked ||= checked;
  });
  listen("input", `#${form}-hide`, ({ checked }) => {
    fieldsOf(form).curves.checked &&= checked;
  });
}
