// Finds the ways out of a page that a content security policy does not close.
//
// It reads minified code, in which every local variable has a short name. A longer name that stands
// alone, such as `open` or `location`, is therefore the browser's own.

import { type ESTree, type Plugin, parseSync, Visitor } from "vite";

/** Names that are refused wherever they stand: alone, as a property or as a string. */
const REFUSED_NAMES = [
  /^(webkit|moz)?RTC[A-Z]/,
  /^(sendBeacon|fetchLater|WebTransport|PaymentRequest|PresentationRequest|SpeechRecognition)$/,
  /^(webkitSpeechRecognition|speechSynthesis|SharedWorker|BroadcastChannel|serviceWorker)$/,
  /^(localStorage|sessionStorage|indexedDB|cookieStore|cookie)$/,
  /^(opener|contentWindow|defaultView|srcdoc|httpEquiv|http-equiv|insertAdjacentHTML|setHTMLUnsafe)$/,
];
/** Refused as members of the global object. As properties of other objects they are everyday words. */
const REFUSED_GLOBALS = ["open", "navigation", "top", "parent", "frames", "caches"];
/** Of these objects only the listed members may be used, and the object may not be passed around. */
const ALLOWED_MEMBERS = new Map([
  ["location", ["hash", "origin", "pathname", "protocol"]],
  ["history", ["pushState", "replaceState"]],
  ["navigator", ["hardwareConcurrency", "deviceMemory", "clipboard"]],
]);
const GLOBAL_OBJECTS = ["window", "self", "globalThis", "document"];
/** Elements that navigate, or that make the browser look a host up or connect to it ahead of time. */
const REFUSED_ELEMENTS = ["link", "meta", "base", "area", "iframe", "frame", "object", "embed"];

/** A string literal's text, or the text that a template or a sum starts with. */
function leadingText(node?: ESTree.Node): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type === "TemplateLiteral") return node.quasis[0]?.value.cooked ?? undefined;
  return node?.type === "BinaryExpression" ? leadingText(node.left) : undefined;
}

function keyName(key: ESTree.Node, isComputed: boolean): string | undefined {
  return key.type === "Identifier" && !isComputed ? key.name : leadingText(key);
}

const memberName = (node: ESTree.Node) =>
  node.type === "MemberExpression" ? keyName(node.property, node.computed) : undefined;

/** `location` for each of `location`, `window.location` and `self["location"]`. */
function globalName(node: ESTree.Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  const isOfGlobal =
    node.type === "MemberExpression" && GLOBAL_OBJECTS.includes(globalName(node.object) ?? "");
  return isOfGlobal ? memberName(node) : undefined;
}

/** Each use, in minified code, of something that could take data out of the page or leave it in the browser. */
export function ungovernedUses(code: string): string[] {
  const { program, errors } = parseSync("script.js", code);
  if (errors[0]) throw new Error(`The script cannot be checked: ${errors[0].message}`);
  const found = new Set<string>();
  const refuse = (what: string, { start, end }: ESTree.Node) =>
    found.add(`${what}, in: ${code.slice(Math.max(0, start - 30), Math.min(end, start + 60) + 30)}`);
  // A node is visited before its children, so it can vouch for those that only look like globals.
  const vouchedFor = new Set<ESTree.Node>();

  const checkName = (name: string | undefined, node: ESTree.Node) => {
    if (name && REFUSED_NAMES.some((pattern) => pattern.test(name))) refuse(name, node);
  };
  const checkGlobal = (node: ESTree.Node) => {
    const name = globalName(node) ?? "";
    if (!vouchedFor.has(node) && (REFUSED_GLOBALS.includes(name) || ALLOWED_MEMBERS.has(name)))
      refuse(name, node);
  };
  const vouchForKey = ({ key, computed }: { key: ESTree.Node; computed: boolean }) => {
    if (!computed) vouchedFor.add(key);
  };
  const checkAddress = (address: ESTree.Node | undefined, node: ESTree.Node) => {
    if (!leadingText(address)?.startsWith("#")) refuse("a link that may lead out of the page", node);
  };

  new Visitor({
    Literal: (node) => checkName(leadingText(node), node),
    TemplateLiteral: (node) => checkName(leadingText(node), node),
    Identifier(node) {
      checkName(node.name, node);
      checkGlobal(node);
    },
    Property: vouchForKey,
    MethodDefinition: vouchForKey,
    PropertyDefinition: vouchForKey,
    MemberExpression(node) {
      const owner = globalName(node.object) ?? "";
      const member = memberName(node) ?? "";
      if (!node.computed) vouchedFor.add(node.property);
      if (ALLOWED_MEMBERS.get(owner)?.includes(member)) vouchedFor.add(node.object);
      if (owner === "document" && member.startsWith("write")) refuse("document.write", node);
      checkGlobal(node);
    },
    UnaryExpression(node) {
      if (node.operator === "typeof") vouchedFor.add(node.argument);
    },
    AssignmentExpression({ left, right }) {
      const member = memberName(left);
      const isOfLocation = left.type === "MemberExpression" && globalName(left.object) === "location";
      if (isOfLocation && member !== "hash") refuse("a change of the address", left);
      if (member === "href") checkAddress(right, left);
    },
    ObjectExpression(node) {
      const properties = node.properties.filter((property) => property.type === "Property");
      const named = (name: string) => properties.find(({ key, computed }) => keyName(key, computed) === name);
      const address = named("href")?.value;
      // A download's address is a blob, which is made while the page runs.
      const isDownload = named("download") && leadingText(address) === undefined;
      if (address && !isDownload) checkAddress(address, node);
      if (named("dangerouslySetInnerHTML")) refuse("markup made from text", node);
    },
    CallExpression(node) {
      const [first, second] = node.arguments;
      const method = memberName(node.callee);
      const text = leadingText(first) ?? "";
      // JSX is compiled to a call with the element's name and an object of its attributes.
      const makesElement = method === "createElement" || second?.type === "ObjectExpression";
      if (makesElement && REFUSED_ELEMENTS.includes(text)) refuse(`a <${text}> element`, node);
      if (method === "setAttribute" && text === "href") checkAddress(second, node);
    },
  }).visit(program);
  return [...found];
}

/** Fails the build on any such use. A worker is bundled apart, so it needs the plugin too. */
export function refuseUngoverned(): Plugin {
  return {
    name: "refuse-ungoverned",
    generateBundle(_options, bundle) {
      for (const file of Object.values(bundle)) {
        const uses = file.type === "chunk" ? ungovernedUses(file.code) : [];
        if (uses.length > 0)
          this.error(
            `${file.fileName} uses what the content security policy does not govern. See docs/privacy.md.\n${uses.join("\n")}`,
          );
      }
    },
  };
}
