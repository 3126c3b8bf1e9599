// An agent's question, and the user's answers as they are written.
import { useDraft } from "../../lib/drafts.js";
import { html, useState } from "../../lib/view.js";

/** @import { Field } from "../../lib/types.js" */

/**
 * The answers to a request's fields, by their ids. A secret one is never stored, so it is lost with the view.
 * @param {string} key names the draft
 */
export function useAnswers(key) {
  const [draft, write] = useDraft(key);
  const [secrets, setSecrets] = useState(/** @type {Record<string, string>} */ ({}));
  /** @type {Record<string, string>} */
  const drafted = JSON.parse(draft || "{}");
  return {
    answers: new Map(Object.entries({ ...drafted, ...secrets })),
    /** @param {Field} field @param {string} answer */
    setAnswer(field, answer) {
      if (field.secret) setSecrets({ ...secrets, [field.id]: answer });
      else write(JSON.stringify({ ...drafted, [field.id]: answer }));
    },
    forget: () => write(""),
  };
}

/** @param {{field: Field, answer?: string, onAnswer: (answer: string) => void}} props */
export function Question({ field, answer = "", onAnswer }) {
  const chosen = field.multiple ? answer.split(", ").filter(Boolean) : [answer];
  /** @param {string} option */
  const choose = (option) => {
    const toggled = chosen.includes(option) ? chosen.filter((other) => other !== option) : [...chosen, option];
    onAnswer(field.multiple ? toggled.join(", ") : option);
  };
  return html`<div class="stack tight">
    <label class="field">
      <span class="prose">${field.text}</span>
      <input class="input" name=${field.id} type=${field.secret ? "password" : "text"} required autocomplete="off" placeholder="Your answer"
        value=${answer} onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => onAnswer(target.value)} />
    </label>
    <div class="row">
      ${field.options?.map((option) => html`
        <button type="button" class="button small option" aria-pressed=${chosen.includes(option)} onClick=${() => choose(option)}>${option}</button>`)}
    </div>
    ${field.descriptions?.map((description, i) => description && html`<small>${field.options?.[i]}: ${description}</small>`)}
    ${field.multiple && html`<small>Choose one or more.</small>`}
  </div>`;
}
