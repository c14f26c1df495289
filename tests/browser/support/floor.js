// Finds what the oldest supported browsers lack, by MDN's compatibility data.

import { createRequire } from 'node:module';

const data = createRequire(import.meta.url)('@mdn/browser-compat-data');

const FLOOR = { safari: 15.4, safari_ios: 15.4, firefox: 115, chrome: 109 };

function isLacking(feature) {
  const support = feature?.__compat?.support;
  const has = ([browser, oldest]) =>
    [support[browser]].flat().some((entry) => {
      const since = Number.parseFloat(String(entry.version_added).replace('≤', ''));
      const isPlain = !entry.prefix && !entry.flags && !entry.alternative_name;
      return isPlain && since <= oldest && !(entry.version_removed <= oldest);
    });
  return Boolean(support) && !Object.entries(FLOOR).every(has);
}

/** Every feature under `tree`, as its name and its data. */
function* featuresIn(tree, depth) {
  for (const [name, feature] of Object.entries(tree)) {
    if (name === '__compat') continue;
    yield [name, feature];
    if (depth > 1) yield* featuresIn(feature, depth - 1);
  }
}

/** The names that nothing in the oldest browsers goes by. */
function lackingNames(features) {
  const known = new Set(features.filter(([, own]) => !isLacking(own)).map(([name]) => name));
  return new Set(features.map(([name]) => name).filter((name) => !known.has(name)));
}

const globals = { ...data.api, ...data.javascript.builtins };
const METHODS = lackingNames([...featuresIn(globals, 2)]);
const FUNCTIONS = lackingNames([...featuresIn(data.css.types, 2)]);

const matches = (text, pattern, isFault = () => true) =>
  [...text.matchAll(pattern)].filter(isFault).map(([whole]) => whole.trim());
const withoutComments = (text) => text.replace(/\/\*.*?\*\/|^\s*\/\/[^\n]*/gms, '');

export function lackingInScript(source) {
  const text = withoutComments(source);
  const isLackingMember = ([, name, member]) => {
    const owner = globals[name[0].toUpperCase() + name.slice(1)];
    return isLacking(owner?.[`${member}_static`] ?? owner?.[member]);
  };
  return [
    ...matches(text, /\.(\w+)\(/g, ([, name]) => METHODS.has(name)),
    ...matches(text, /\b([A-Z]\w+|document|navigator|crypto)\.(\w+)/g, isLackingMember),
    ...matches(text, /\bnew (\w+)/g, ([, name]) => isLacking(globals[name])),
    ...matches(text, /(?<![.\w])(\w+)\(/g, ([, name]) => isLacking(data.api.Window[name])),
    ...matches(text, /\(\?<[=!]|\bstatic \{|\bwith \{ type/g),
  ];
}

export function lackingInStyles(source) {
  const text = withoutComments(source).replace(/^@supports.*?^\}/gms, '');
  const { properties, selectors } = data.css;
  return [
    ...matches(text, /&|;\s*[^;{}]+\{|@media[^{]*[<>]/g, ([whole]) => !/^;\s*@/.test(whole)),
    ...matches(text, /@([\w-]+)/g, ([, name]) => isLacking(data.css['at-rules'][name])),
    ...matches(text, /:([\w-]+)/g, ([, name]) => isLacking(selectors[name])),
    ...matches(text, /([\w-]+): /g, ([, name]) => isLacking(properties[name])),
    ...matches(text, /([\w-]+): ([\w-]+)/g, ([, name, word]) => {
      return !isLacking(properties[name]) && isLacking(properties[name]?.[word]);
    }),
    ...matches(text, /(?<![:\w-])([\w-]+)\(/g, ([, name]) => FUNCTIONS.has(name)),
    ...matches(text, /\d(cq\w+|r?lh|r?cap|rch|rex|r?ic)\b/g),
  ];
}
