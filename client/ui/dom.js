// Views are functions from state to a description of elements, made with `h`. `redraw` calls them
// again and patches only what differs, so focus, scrolling and typed text survive every update.
//
// A browser's translator swaps text nodes for its own, so patching compares what was last drawn,
// and not what is there.

/**
 * Attributes, and these special names:
 * - `on…`: a listener. The page is redrawn after it, and again when a promise it returns settles.
 *   After a mere movement of the pointer, only the enclosing `part` is.
 * - `key`: tells siblings apart. A new key makes a new element, which restarts its animation.
 * - `class`: a string, or an object whose truthy entries are the classes.
 * - `style`: an object of CSS properties.
 * - `drawn`: called with the element after each redraw, and with whether it is new.
 * - `measured`: called with the element's width and height, at first and whenever they change.
 *   Give the same function at every redraw: a new one is a new owner, and is told afresh.
 * - `data-shows`: words for stylesheets. While the element has children, the page's root has the
 *   class `with-WORD` for each. This stands in for `:has`, which Firefox 115 lacks.
 * - `staleIn`: milliseconds after which the enclosing `part` is redrawn, for what shows the time.
 * @typedef {Record<string, unknown>} Props
 */
/** @typedef {{ selector: string, props: Props, children: Child[], view?: () => Described }} Described */
/** @typedef {Described | string | number | false | null | undefined | Children} Child */
/** @typedef {{ [index: number]: Child, length: number }} Children */

const SVG = 'http://www.w3.org/2000/svg';
const MOVEMENTS = ['pointermove', 'pointerleave'];
const VERBATIM = ['bdi', 'code', 'data', 'pre'];

/** @type {WeakMap<Node, Described>} */
const descriptions = new WeakMap();
/** @type {WeakMap<Element, { children: (Described | string)[], nodes: ChildNode[] }>} */
const contents = new WeakMap();
/** @type {Map<Element, () => Child>} */
const mounted = new Map();
/** @type {(() => void)[]} */
const afterDrawing = [];
let scheduled = false;

const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (target.isConnected) call(target, 'measured', contentRect.width, contentRect.height);
    else sizes.unobserve(target);
  }
  redraw();
});

/**
 * Describes an element. Strings among the children are always text, never markup.
 * @param {string} selector A tag with any classes, such as `button.primary`.
 * @param {Props | null} [props]
 * @param {...Child} children
 * @returns {Described}
 */
export function h(selector, props, ...children) {
  return { selector, props: props ?? {}, children };
}

/**
 * Describes an element that can be redrawn without the rest of the page.
 * @param {() => Described} view Always gives the same tag.
 * @returns {Described}
 */
export function part(view) {
  return { ...view(), view };
}

/**
 * Keeps `parent` filled with what `view` describes.
 * @param {Element} parent
 * @param {() => Child} view
 */
export function mount(parent, view) {
  mounted.set(parent, view);
  redraw();
}

/** Brings the page up to date, once however often it is asked in one task. */
export function redraw() {
  if (scheduled) return;
  scheduled = true;
  // Not an animation frame: a hidden tab gets none, and its title must still show the turn.
  queueMicrotask(drawPage);
}

function drawPage() {
  scheduled = false;
  for (const [parent, view] of mounted) patchChildren(parent, flatten(view()));
  finishDrawing();
}

/** @param {HTMLElement | null} element The part, or anything in it. */
function drawPart(element) {
  if (!element?.isConnected) return;
  const view = descriptions.get(element)?.view;
  if (!view) return drawPart(element.parentElement);
  patch(element, part(view));
  finishDrawing();
}

function finishDrawing() {
  const root = document.documentElement;
  const classes = [...document.querySelectorAll('[data-shows]:not(:empty)')]
    .map((element) => element.getAttribute('data-shows')?.replace(/\S+/g, 'with-$&'))
    .join(' ');
  if (root.className !== classes) root.className = classes;
  for (const drawn of afterDrawing.splice(0)) drawn();
}

/**
 * @param {Child} child
 * @param {(Described | string)[]} into
 */
function flatten(child, into = []) {
  if (typeof child === 'string' || typeof child === 'number') into.push(String(child));
  else if (child && 'selector' in child) into.push(child);
  else if (child) for (const each of Array.from(child)) flatten(each, into);
  return into;
}

/** @param {Described | string | undefined} child */
function identity(child) {
  return typeof child === 'object' ? `${child.selector}#${child.props.key ?? ''}` : '';
}

/**
 * A browser's translator swaps text nodes for its own. They are left alone until the text changes.
 * @param {Element} parent
 * @param {(Described | string)[]} children
 */
function patchChildren(parent, children) {
  const before = contents.get(parent) ?? { children: [], nodes: [] };
  const isSame =
    children.length === before.children.length &&
    children.every((child, index) =>
      typeof child === 'string'
        ? child === before.children[index]
        : identity(child) === identity(before.children[index]) &&
          parent.contains(before.nodes[index] ?? null),
    );
  const nodes = isSame ? before.nodes : arrange(parent, children);
  contents.set(parent, { children, nodes });
  for (const [index, child] of children.entries()) {
    if (typeof child !== 'string') patch(/** @type {HTMLElement} */ (nodes[index]), child);
  }
}

/**
 * Gives `parent` a node for each child, and no others.
 * @param {Element} parent
 * @param {(Described | string)[]} children
 */
function arrange(parent, children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (let node = parent.lastChild; node; node = node.previousSibling) {
    const id = node instanceof Text ? '' : identity(descriptions.get(node)) || 'foreign';
    spare.get(id)?.push(node) ?? spare.set(id, [node]);
  }
  const nodes = children.map((child) => {
    const node = spare.get(identity(child))?.pop() ?? create(parent, child);
    if (typeof child === 'string' && node.nodeValue !== child) node.nodeValue = child;
    return node;
  });
  // Removing first means that the nodes which stay are not moved, which would blur them.
  for (const unused of spare.values()) for (const node of unused) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  return nodes;
}

/**
 * @param {Element} parent
 * @param {Described | string} child
 * @returns {ChildNode}
 */
function create(parent, child) {
  if (typeof child === 'string') return document.createTextNode(child);
  const [tag = 'div'] = child.selector.split('.');
  const isSvg = tag === 'svg' || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/**
 * @param {HTMLElement} element
 * @param {Described} now
 */
function patch(element, now) {
  const before = descriptions.get(element)?.props;
  descriptions.set(element, now);
  const classes = classesOf(now);
  if (classes !== (element.getAttribute('class') ?? '')) element.setAttribute('class', classes);
  const children = flatten(now.children);
  const isVerbatim = isUntranslatable(element, children);
  if (isVerbatim !== element.hasAttribute('translate')) {
    setProp(element, 'translate', isVerbatim ? 'no' : null);
  }
  const mayHoldElements =
    element.namespaceURI !== SVG && !['option', 'a-sentence'].includes(element.localName);
  patchChildren(element, mayHoldElements && !isVerbatim ? children.map(markNames) : children);
  for (const name of Object.keys({ ...before, ...now.props })) {
    if (now.props[name] !== before?.[name]) setProp(element, name, now.props[name]);
  }
  if (now.props.drawn) afterDrawing.push(() => call(element, 'drawn', element, !before));
  const { staleIn } = now.props;
  if (typeof staleIn === 'number') {
    setTimeout(() => descriptions.get(element) === now && drawPart(element), staleIn);
  }
}

/**
 * Names, commands and bare figures are kept from a translator. A line of chat is not.
 * @param {Element} element
 * @param {(Described | string)[]} children
 */
function isUntranslatable({ localName, classList }, children) {
  if (VERBATIM.includes(localName)) return !classList.contains('said');
  const isFigure = (/** @type {Described | string} */ child) =>
    typeof child === 'string' && !/\p{L}/u.test(child);
  return children.length > 0 && children.every(isFigure);
}

/**
 * Gives each `isolated` name in a sentence an element, in tags that no stylesheet uses.
 * @param {Described | string} child
 */
function markNames(child) {
  if (typeof child !== 'string' || !child.includes('\u2068')) return child;
  const pieces = child.split(/(\u2068[^\u2068\u2069]*\u2069)/);
  return h(
    'a-sentence',
    null,
    pieces.map((piece, index) => (index % 2 ? h('data', null, piece) : piece)),
  );
}

/** @param {Described} described */
function classesOf({ selector, props }) {
  const given = props.class ?? {};
  const extra =
    typeof given === 'string'
      ? [given]
      : Object.entries(given).flatMap(([name, isOn]) => (isOn ? [name] : []));
  return [...selector.split('.').slice(1), ...extra].join(' ');
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setProp(element, name, value) {
  if (['key', 'class', 'drawn', 'staleIn'].includes(name)) return;
  if (name.startsWith('on')) element.addEventListener(name.slice(2), dispatch);
  else if (name === 'measured') {
    // An element that passes to another view keeps its size, which would never be reported.
    sizes.unobserve(element);
    if (value) sizes.observe(element);
  } else if (name === 'style') {
    for (const [property, text] of Object.entries(value ?? {})) {
      element.style.setProperty(property, String(text));
    }
  } else if (name === 'checked' || (name === 'value' && element.localName !== 'option')) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? '');
  } else if (typeof value === 'boolean' && !name.startsWith('aria-')) {
    element.toggleAttribute(name, value);
  } else if (value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/**
 * @param {Node} node
 * @param {string} name
 * @param {...unknown} values
 * @returns {unknown}
 */
function call(node, name, ...values) {
  const callback = descriptions.get(node)?.props[name];
  return typeof callback === 'function' ? callback(...values) : undefined;
}

/** @param {Event} event */
function dispatch(event) {
  const element = /** @type {HTMLElement} */ (event.currentTarget);
  const result = call(element, `on${event.type}`, event);
  if (MOVEMENTS.includes(event.type)) drawPart(element);
  else redraw();
  if (result instanceof Promise) result.finally(redraw);
}

/**
 * Adds a stylesheet, after all the others. Settles once it applies, or has failed to load.
 * @param {URL} address
 */
export function addStylesheet(address) {
  return new Promise((settle) => {
    const link = { rel: 'stylesheet', href: address, onload: settle, onerror: settle };
    document.head.append(Object.assign(document.createElement('link'), link));
  });
}
