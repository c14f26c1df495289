// Compares a catalogue with the calls that use it: `t('key', { a, b })` on the page, and
// `say!("key", a, b = …)` in the server.

const SYNTAX = {
  js: { call: /(?<![\w.$]|function )t\(/g, token: /'(?:\\.|[^'\\])*'|`[^`]*`|./gs },
  rs: { call: /\bsay!\((?!@)/g, token: /"(?:\\.|[^"\\])*"|'.'|./gs },
};

/** The items between an opening bracket, just before `text`, and the one that closes it. */
function itemsOf(text, token) {
  const items = [''];
  let depth = 0;
  for (const [piece] of text.matchAll(token)) {
    if ('([{'.includes(piece)) depth++;
    if (')]}'.includes(piece) && depth-- === 0) break;
    if (piece === ',' && depth === 0) items.push('');
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Each call's key and its arguments' names. What is not written out is left as it stands. */
function callsIn({ path, text }) {
  const { call, token } = SYNTAX[path.split('.').at(-1)];
  const code = text.replace(/^\s*(\/\/|\/\*\*|\* ).*/gm, '');
  return [...code.matchAll(call)].map(({ 0: opening, index }) => {
    const [key, ...rest] = itemsOf(code.slice(index + opening.length), token);
    const isObject = rest[0]?.startsWith('{');
    const args = isObject ? itemsOf(rest[0].slice(1), token) : rest;
    const names = args.map((arg) => arg.split(/\s*[:=]/)[0]);
    return { path, key: /^['"](.*)['"]$/.exec(key)?.[1] ?? `(${key})`, names };
  });
}

export function argumentsOf(entry) {
  const texts = typeof entry === 'string' ? [entry] : ['{count}', ...Object.values(entry)];
  return new Set(texts.flatMap((text) => [...text.matchAll(/\{(\w+)\}/g)].map(([, name]) => name)));
}

/** Every key that is missing or unused, or whose arguments differ from a call's. */
export function faultsOf(catalogue, files) {
  const calls = files.flatMap(callsIn);
  const used = new Set(calls.map(({ key }) => key));
  const unused = Object.keys(catalogue).filter((key) => !used.has(key));
  const wrong = calls.flatMap(({ path, key, names }) => {
    if (!(key in catalogue)) return `${key} is missing, for ${path}`;
    const [wanted, given] = [[...argumentsOf(catalogue[key])].sort(), names.sort()].map(String);
    return wanted === given ? [] : `${key} takes (${wanted}), but ${path} gives (${given})`;
  });
  return [...wrong, ...unused.map((key) => `${key} is unused`)];
}
