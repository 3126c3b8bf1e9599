// Syntax colours. The highlighter's HTML never enters the page: only the
// positions of its spans are read from it.

/** @typedef {{start: number, end: number, name: string}} Token */
/** @typedef {(code: string) => string} Highlighter */

/** Each vendored grammar, with the extensions and file names that it takes. */
const grammars = {
  bash: "sh bash zsh",
  c: "c h",
  cpp: "cc cpp cxx hh hpp",
  csharp: "cs",
  css: "css scss less",
  dockerfile: "dockerfile containerfile",
  go: "go",
  ini: "ini toml cfg",
  java: "java",
  javascript: "js mjs cjs jsx",
  json: "json jsonc",
  kotlin: "kt kts",
  makefile: "makefile mk",
  markdown: "md markdown",
  php: "php",
  python: "py pyi",
  ruby: "rb gemfile rakefile",
  rust: "rs",
  sql: "sql",
  swift: "swift",
  typescript: "ts mts cts tsx",
  xml: "xml html htm svg vue",
  yaml: "yml yaml",
};

// Beyond these sizes colouring would hold up the page, and the code is seldom a person's.
const mostCharacters = 200_000;
const longestLine = 2000;

/** @param {string} name */
const vendored = async (name) => (await import(`../../vendor/highlight/${name}.min.js`)).default;

/**
 * Loads the highlighter for a file, if its language has one.
 * @param {string} path
 * @returns {Promise<Highlighter | undefined>}
 */
export async function highlighterFor(path) {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const language = Object.entries(grammars).find(([, endings]) => endings.split(" ").includes(ending))?.[0];
  if (!language) return undefined;
  const [core, grammar] = await Promise.all([vendored("core"), vendored(`languages/${language}`)]);
  if (!core.getLanguage(language)) core.registerLanguage(language, grammar);
  return (code) => core.highlight(code, { language, ignoreIllegals: true }).value;
}

/**
 * Finds the tokens of consecutive lines, read as one text so that a comment or a string may span them.
 * @param {string[]} lines
 * @param {Highlighter} highlight
 * @returns {Token[][]}
 */
export function tokenize(lines, highlight) {
  const code = lines.map((line) => (line.length > longestLine ? "" : line)).join("\n");
  if (code.length > mostCharacters) return [];
  /** @type {Token[][]} */
  const tokens = [[]];
  const open = [];
  let start = 0;
  for (const [part, name] of highlight(code).matchAll(/<span class="([^"]*)">|<\/span>|&[^;]+;|\n|[^<&\n]+/g)) {
    if (name !== undefined) open.push(name);
    else if (part === "</span>") open.pop();
    else if (part === "\n") {
      tokens.push([]);
      start = 0;
    } else {
      const end = start + (part[0] === "&" ? 1 : part.length);
      if (open.length > 0) tokens[tokens.length - 1].push({ start, end, name: open[open.length - 1] });
      start = end;
    }
  }
  return tokens;
}
