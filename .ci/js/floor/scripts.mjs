// The features that a script uses, by their paths in MDN's data. Types tell whose member a name is.

import { SyntaxKind as Kind } from "typescript/ast";
import { styleFeatures } from "./styles.mjs";
import { feature } from "./support.mjs";

const SYNTAX = new Map([
  [Kind.ClassStaticBlockDeclaration, "javascript.classes.static.initialization_blocks"],
  [Kind.ImportAttributes, "javascript.statements.import.import_attributes"],
]);
const IN_PATTERNS = [
  [/\(\?<[=!]/, "javascript.regular_expressions.lookbehind_assertion"],
  [/\(\?[ims-]+:/, "javascript.regular_expressions.modifier"],
  [/\/[a-z]*d[a-z]*$/, "javascript.builtins.RegExp.hasIndices"],
  [/\/[a-z]*v[a-z]*$/, "javascript.builtins.RegExp.unicodeSets"],
];
const FUNCTIONS = [
  Kind.FunctionDeclaration,
  Kind.FunctionExpression,
  Kind.ArrowFunction,
  Kind.MethodDeclaration,
];
const TAKE_SELECTORS = ["querySelector", "querySelectorAll", "closest", "matches"];
const LIBRARY = /\/lib\.[\w.]+\.d\.ts$/;

/** Calls `use(path, line, options)` for each. */
export function scriptFeatures(file, checker, use) {
  const isBuiltIn = (symbol) => symbol?.declarations.some(({ path }) => LIBRARY.test(path));

  /** The names of a type and of all that it inherits from, since the data knows no mixins. */
  function lineage(type) {
    if (type.isUnionType() || type.isIntersectionType()) return type.getTypes().flatMap(lineage);
    const symbol = checker.getApparentType(type).getSymbol();
    const declared = symbol && checker.getDeclaredTypeOfSymbol(symbol);
    const bases = declared?.isClassOrInterface() ? checker.getBaseTypes(declared) : [];
    return [symbol?.name, ...bases.flatMap(lineage)];
  }

  function memberPath(owners, name) {
    const keys = [name, `${name}_static`, `${name.replace(/^on/, "")}_event`];
    return owners
      .filter(Boolean)
      .map((owner) => owner.replace(/^Readonly|Constructor$/g, "").replace(/^\w+\dArray$/, "TypedArray"))
      .map((owner) => owner.replace(/^(Array|Map|Set|String)?Iterator(Object)?$/, "Iterator"))
      .flatMap((owner) =>
        keys.flatMap((key) => [`api.${owner}.${key}`, `javascript.builtins.${owner}.${key}`]),
      )
      .find(feature);
  }

  function member(type, name) {
    // Where the type is not known, the name is taken for an array's or a string's.
    if (type.intrinsicName === "any") return memberPath(["Array", "String"], name);
    const symbol = checker.getPropertyOfType(checker.getApparentType(checker.getNonNullableType(type)), name);
    if (!isBuiltIn(symbol)) return undefined;
    if (/^CSSStyle(Declaration|Properties)/.test(symbol.getParent()?.name)) return stylePath(name);
    return memberPath([symbol.getParent()?.name, ...lineage(type), "HTMLElement", "Element"], name);
  }

  function pathOf(node) {
    if (node.kind === Kind.PropertyAccessExpression) {
      const { expression, name } = node;
      const isGlobal = ["window", "globalThis"].includes(expression.text);
      const asStatic =
        expression.kind === Kind.Identifier && pathOf(expression) && memberPath([expression.text], name.text);
      return (
        (isGlobal && globalPath(name.text)) ||
        asStatic ||
        member(checker.getTypeAtLocation(expression), name.text)
      );
    }
    if (
      node.kind !== Kind.Identifier ||
      (node.parent.name === node && node.parent.kind !== Kind.ShorthandPropertyAssignment)
    )
      return undefined;
    const path = globalPath(node.text);
    return path && isBuiltIn(checker.getSymbolAtLocation(node)) ? path : undefined;
  }

  function call(node, found) {
    const name = node.expression.name?.text ?? node.expression.text;
    const [first, ...others] = node.arguments ?? [];
    const path = name === "addEventListener" ? "api.EventTarget.addEventListener" : pathOf(node.expression);
    if (node.kind === Kind.NewExpression && path) found(`${path}.${name}`);
    if (name === "animate") {
      for (const frame of first.elements ?? [first]) {
        for (const each of frame.properties ?? []) found(each.name?.text && stylePath(each.name.text));
      }
    }
    if (first?.kind === Kind.StringLiteral) {
      if (name === "setProperty") found(stylePath(first.text));
      if (["h", "createElement"].includes(name)) found(`html.elements.${first.text}`);
      if (name === "addEventListener")
        found(memberPath(["Element", "HTMLElement", "Document", "Window"], `on${first.text}`));
      if (TAKE_SELECTORS.includes(name)) {
        styleFeatures(first.text, (used, _, options) => found(used, options), "selectorList");
      }
    }
    for (const key of [first, ...others].flatMap(
      (each) => each?.properties?.map((it) => it.name?.text) ?? [],
    )) {
      if (!key) continue;
      if (path === "javascript.builtins.Object.assign") found(member(checker.getTypeAtLocation(first), key));
      else if (path)
        for (const under of ["", ".options_parameter"]) found(`${path}${under}.options_${key}_parameter`);
      // The helpers in dom.js set properties, but make attributes of the ARIA ones.
      else if (["h", "assign"].includes(name) && !/^(aria|role$)/.test(key)) {
        found(member(checker.getTypeAtLocation(node), key));
      }
    }
  }

  function visit(node, isInFunction) {
    const found = (path, options) =>
      path && use(path, file.getLineAndCharacterOfPosition(node.getStart()).line + 1, options);
    found(SYNTAX.get(node.kind) ?? pathOf(node));
    if (node.kind === Kind.CallExpression || node.kind === Kind.NewExpression) call(node, found);
    if (!isInFunction && (node.kind === Kind.AwaitExpression || node.awaitModifier)) {
      found("javascript.operators.await.top_level");
    }
    if (node.left?.kind === Kind.PrivateIdentifier) found("javascript.classes.private_class_fields_in");
    if (node.kind === Kind.BindingElement && node.parent.kind === Kind.ObjectBindingPattern) {
      const name = (node.propertyName ?? node.name).text;
      if (name) found(member(checker.getTypeAtLocation(node.parent), name));
    }
    if (node.kind === Kind.RegularExpressionLiteral) {
      for (const [pattern, path] of IN_PATTERNS) if (pattern.test(node.text)) found(path);
    }
    node.forEachChild((child) => void visit(child, isInFunction || FUNCTIONS.includes(node.kind)));
  }
  visit(file, false);
}

const globalPath = (name) =>
  [`javascript.builtins.${name}`, `api.${name}`, `api.Window.${name}`].find(feature);

const stylePath = (name) => `css.properties.${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
