// The features that a style sheet uses, by their paths in MDN's data.

import { parse, walk } from "css-tree";
import { feature, lacking } from "./support.mjs";

const UNITS = [
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^lv/, "viewport_percentage_units_large"],
  [/^sv/, "viewport_percentage_units_small"],
  [/^cq/, "container_query_length_units"],
];
const FUNCTION_FAMILIES = ["", "color.", "image.", "gradient.", "easing-function.", "basic-shape."];

/** Calls `use(path, line, options)` for each. `context` is "selectorList" for a selector in a script. */
export function styleFeatures(text, use, context = "stylesheet") {
  const onParseError = (error) => use("unreadable", error.line);
  walk(parse(text, { positions: true, context, onParseError, parseCustomProperty: true }), function (node) {
    const found = (path, options) => use(path, node.loc?.start.line ?? 1, options);
    switch (node.type) {
      case "Atrule":
        if (node.name === "supports") return this.skip;
        if (this.rule) found("css.selectors.nesting");
        return found(`css.at-rules.${node.name}`);
      case "Rule":
        return this.rule && found("css.selectors.nesting");
      case "NestingSelector":
        return found("css.selectors.nesting");
      case "PseudoClassSelector":
      case "PseudoElementSelector": {
        if (node.name === "not" && node.children.first.children.size > 1)
          found("css.selectors.not.selector_list");
        // A selector that a browser does not know takes the others of its list with it.
        const isNeeded = context !== "stylesheet" || this.rule.prelude.children.size > 1;
        return found(`css.selectors.${node.name}`, { isNeeded });
      }
      case "Nth":
        return node.selector && found("css.selectors.nth-child.of_syntax");
      case "TypeSelector":
        return found(`html.elements.${node.name}`);
      case "Feature":
        return found(`css.at-rules.media.${node.name.replace(/^(min|max)-/, "")}`);
      case "FeatureRange":
        return found("css.at-rules.media.range_syntax");
      case "Condition": {
        // The data has one entry for the whole grammar that brought `or` and a bare `not (...)`.
        const isNew = node.children.some(({ type, name }) => type === "Identifier" && name !== "and");
        return isNew && found("css.at-rules.media.or_syntax");
      }
      case "Declaration":
        return declaration(node, this.block?.children.toArray() ?? [], found) ? undefined : this.skip;
      case "Dimension":
        return found(`css.types.length.${UNITS.find(([unit]) => unit.test(node.unit))?.[1] ?? node.unit}`);
      case "Function":
        for (const family of FUNCTION_FAMILIES) found(`css.types.${family}${node.name}`);
    }
  });
}

/** Returns whether its value has to work, which it need not if the line before is a fallback. */
function declaration(node, siblings, found) {
  const path = `css.properties.${node.property}`;
  if (siblings[siblings.indexOf(node) - 1]?.property === node.property) return false;
  const prefixes = ["-webkit-", "-moz-"].filter((prefix) =>
    siblings.some(({ property }) => property === prefix + node.property),
  );
  found(path, { prefixes });
  if (lacking(path).length > 0) return true;
  for (const { type, name } of node.value.children ?? []) {
    if (type === "Identifier" && feature(`${path}.${name}`)) found(`${path}.${name}`);
  }
  return true;
}
