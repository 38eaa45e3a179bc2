
// Which cases a filter fits: those that --filter would take, and those whose name has the text in it.

const CHARACTER_CLASSES = {
  digit: "0-9", lower: "a-z", upper: "A-Z", alpha: "a-zA-Z", alnum: "a-zA-Z0-9", xdigit: "0-9a-fA-F", space: "\\s",
  blank: " \\t", punct: "!-/:-@\\[-`{-~",
};
const escaped = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;

// As fnmatch reads it with no flags, so "*" crosses a slash. Null for one that can fit nothing, such as [z-a].
function globExpression(glob) {
  const tokens = /\*+|\?|\[([!^]?)(\]?(?:\[:\w+:\]|\\.|[^\]])*)(?<!\[[!^]?)\]|\\?(.)/gsu;
  const source = glob.replace(tokens, (token, not, set, plain) => {
    if (plain !== undefined) return escaped(plain);
    if (set === undefined) return token === "?" ? "." : ".*";
    const members = set.replace(/\[:(\w+):\]|\\(.)|[^-]/gsu,
      (member, name, quoted) => (name ? CHARACTER_CLASSES[name] ?? "" : escaped(quoted ?? member)));
    return `[${not && "^"}${members}]`;
  });
  try {
    return new RegExp(`^${source}$`, "su");
  } catch {
    return null;
  }
}

// Only a failure states its path. A pass is taken to lie beside the failures.
const pathOf = (result) => result.scene?.replace(/\/[^/]*$/, "");
const roots = [...new Set(report.cases.filter((result) => pathOf(result)?.endsWith(`/${result.name}`))
  .map((result) => pathOf(result).slice(0, -result.name.length)))];

function filterOf(text) {
  const glob = globExpression(text), lowered = text.toLowerCase();
  return (result) => {
    const paths = result.scene ? [pathOf(result)] : roots.map((root) => root + result.name);
    return result.name.toLowerCase().includes(lowered) ||
      [result.name, result.name.split("/").pop(), ...paths].some((name) => glob?.test(name));
  };
}
