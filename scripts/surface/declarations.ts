/**
 * Takes the library's declarations apart into facts: one for each export, member, parameter and
 * alternative. Types are compared as text, so a harmless rewrite may be reported. The compiler's
 * assignability would miss real breaks, such as the loss of an optional member.
 */
import ts from 'typescript';
import { demand, type Facts, noFacts } from './facts.ts';

/** The types that callers write values of. A new required member breaks those callers. */
const inputTypes = /(Options|Target|Codec)$/;

/** `ChangeLog` is opaque to callers: its methods, and the types that only they use, may change. */
const internalTypes = /^(ChangeLog|Stamp|Position|Log[A-Z]\w*|Member|Roster|Lane)$/;

const printer = ts.createPrinter({ removeComments: true });

export function declarationFacts(text: string): Facts {
  const file = ts.createSourceFile('cache.d.ts', text, ts.ScriptTarget.Latest, true);
  const facts = noFacts();
  const print = (node: ts.Node): string =>
    printer.printNode(ts.EmitHint.Unspecified, node, file).replaceAll(/\s+/g, ' ');

  /** An input may gain alternatives. An output may not, since callers would not expect them. */
  function addType(path: string, type: ts.TypeNode | undefined, isInput: boolean): void {
    if (!type) return;
    if (ts.isUnionTypeNode(type) && isInput) {
      for (const alternative of type.types) addType(path, alternative, true);
      return;
    }
    const members = objectsIn(type);
    const outline = members.reduce(
      (rest, object) => rest.replace(print(object), '{}'),
      print(type),
    );
    facts.offers.push(`${path}: ${outline}`);
    for (const object of members) addMembers(path, object.members, isInput);
  }

  function addSignature(path: string, signature: ts.SignatureDeclarationBase): void {
    const required: string[] = [];
    for (const [index, parameter] of signature.parameters.entries()) {
      const name = `parameter ${index + 1}`;
      addType(`${path} ${name}`, parameter.type, true);
      if (!parameter.questionToken && !parameter.dotDotDotToken) required.push(name);
    }
    // Of several overloads, a caller needs to satisfy only one.
    facts.demands[path] = required.filter((name) => facts.demands[path]?.includes(name) ?? true);
    addType(`${path} result`, signature.type, false);
  }

  function addMembers(
    owner: string,
    members: readonly (ts.TypeElement | ts.ClassElement)[],
    isInput: boolean,
  ): void {
    for (const member of members) {
      const flags = ts.getCombinedModifierFlags(member);
      const name = member.name ? print(member.name) : 'constructor';
      if (flags & ts.ModifierFlags.Private || name.startsWith('#')) continue;
      const path = `${owner}.${flags & ts.ModifierFlags.Static ? 'static ' : ''}${name}`;
      const optional = 'questionToken' in member && member.questionToken !== undefined;
      facts.offers.push(path);
      if (!optional && isInput) demand(facts, owner, name);
      if (!optional && !isInput) facts.offers.push(`${path}, always present`);
      if (ts.isFunctionLike(member)) addSignature(path, member);
      else addType(path, (member as ts.PropertySignature).type, isInput);
    }
  }

  for (const [name, node] of publicDeclarations(file)) {
    if (internalTypes.test(name)) continue;
    facts.offers.push(name);
    const { typeParameters = [], heritageClauses = [] } = node as Partial<ts.InterfaceDeclaration>;
    for (const [index, parameter] of typeParameters.entries()) {
      facts.offers.push(`${name} type parameter ${index + 1}`);
      if (!parameter.default) demand(facts, name, `type parameter ${index + 1}`);
    }
    for (const clause of heritageClauses) facts.offers.push(`${name} ${print(clause).trim()}`);

    if (ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node)) {
      addMembers(name, node.members, inputTypes.test(name));
    } else if (ts.isFunctionDeclaration(node)) {
      addSignature(name, node);
    } else {
      // A named union, such as the strategies or the error codes, is a list that may grow.
      addType(name, (node as ts.TypeAliasDeclaration).type, ts.isTypeAliasDeclaration(node));
    }
  }
  for (const { name } of exportsOf(file)) facts.offers.push(`export ${name.text}`);
  return facts;
}

/** The outermost object types that are written out inside a type. */
function objectsIn(node: ts.Node): ts.TypeLiteralNode[] {
  return ts.isTypeLiteralNode(node) ? [node] : node.getChildren().flatMap(objectsIn);
}

/** The build gathers all exports into `export { … }`. */
function exportsOf(file: ts.SourceFile): ts.ExportSpecifier[] {
  return file.statements
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause }) =>
      exportClause && ts.isNamedExports(exportClause) ? [...exportClause.elements] : [],
    );
}

/** Every declaration of the file: the build keeps only those that the exports lead to. */
function publicDeclarations(file: ts.SourceFile): [string, ts.Node][] {
  return file.statements
    .flatMap((node): readonly ts.Node[] =>
      ts.isVariableStatement(node) ? node.declarationList.declarations : [node],
    )
    .flatMap((node): [string, ts.Node][] => {
      const { name } = node as ts.NamedDeclaration;
      return name ? [[name.getText(), node]] : [];
    });
}
