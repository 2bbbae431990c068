// A web app's routes, and the project's functions that each one leads to. Calls are matched by name.
import { groupBy, oncePer } from '../../collections';
import { ROUTE } from '../../flow/runtime';
import type { Call, FunctionDef, Range } from '../../syntax/ast';
import type { Source } from '../../syntax/source';
import { descendants, lastName, type SyntaxNode } from '../../syntax/walk';

export interface Definition {
  source: Source;
  name: string;
  node: SyntaxNode;
  /** With its decorators and without its comments. */
  text: string;
}

export interface WebRoute extends Definition {
  node: FunctionDef;
  address: string;
  decorator: Call;
}

/** Libraries have methods of these names too, so a call says nothing about the project's own. */
const COMMON_METHOD = /^(get|post|put|set|add|update|delete|close|read|write|append|json|text|__\w+__)$/;
export const RUNS_AGENT =
  /\bRunner\.run(_sync|_streamed)?\(|runner\.run(_async|_live)?\(|(agent|graph|executor|workflow|supervisor|swarm)\w*(\(\))?\.(a?invoke|a?stream(_events)?|(async_)?stream_query)\(/i;

export function isRouteDecorator(node: SyntaxNode): node is Call {
  return node.kind === 'call' && node.callee.kind === 'attribute' && ROUTE.test(node.callee.name);
}

export function codeAt({ text }: Source, { start, end }: Range): string {
  return text.slice(start, end).replace(/(^|[ \t])#.*/gm, '');
}

/** Functions and classes at any depth, and the module's variables. */
export const definitionsIn = oncePer((source: Source): Definition[] => {
  const body = source.path.endsWith('.py') ? (source.module?.body ?? []) : [];
  const variables = body.flatMap((node) =>
    node.kind === 'assign' && node.targets[0]?.kind === 'name'
      ? [{ source, name: node.targets[0].id, node, text: codeAt(source, node) }]
      : [],
  );
  const named = descendants(body).flatMap((node) => {
    if (node.kind !== 'function' && node.kind !== 'class') return [];
    const start = Math.min(node.start, node.decorators[0]?.start ?? Infinity);
    return [{ source, name: node.name, node, text: codeAt(source, { start, end: node.end }) }];
  });
  return [...variables, ...named];
});

/** The names that a file's `from` imports change, each with the original. */
const aliasesIn = oncePer(
  ({ module }: Source) =>
    new Map(
      descendants(module?.body ?? [])
        .flatMap((node) => (node.kind === 'from-import' ? node.names : []))
        .flatMap(({ name, alias }) => (alias ? [[alias, name] as const] : [])),
    ),
);

export function routesIn(source: Source): WebRoute[] {
  return (/^[ \t]*@\w+\./m.test(source.text) ? definitionsIn(source) : []).flatMap(({ node, ...rest }) =>
    node.kind === 'function'
      ? node.decorators.filter(isRouteDecorator).flatMap((decorator) => {
          const address = decorator.args[0]?.value;
          return address?.kind === 'literal' ? [{ ...rest, node, decorator, address: String(address.value) }] : [];
        })
      : [],
  );
}

export class CallsByName {
  private readonly byName: Map<string, Definition[]>;

  constructor(sources: Source[]) {
    const isCallee = ({ node }: Definition): boolean =>
      node.kind !== 'function' || !node.decorators.some(isRouteDecorator);
    this.byName = groupBy(sources.flatMap(definitionsIn).filter(isCallee), ({ name }) => name);
  }

  /** A file's own definition hides those of other files. */
  named(name: string, from: Source): Definition[] {
    const all = this.byName.get(aliasesIn(from).get(name) ?? name) ?? [];
    const own = aliasesIn(from).has(name) ? [] : all.filter(({ source }) => source === from);
    return own.length > 0 ? own : all;
  }

  /** `start`, and the definitions that `follows` accepts within that many mentions of it. */
  reach(start: Definition, steps: number, follows: (next: Definition) => boolean = () => true): Definition[] {
    const found = new Set([start]);
    for (let [step, latest] = [0, [start]]; step < steps; step++) {
      latest = [...new Set(latest.flatMap((each) => this.mentionedBy(each)))].filter(
        (each) => !found.has(each) && follows(each),
      );
      for (const each of latest) found.add(each);
    }
    return [...found];
  }

  private mentionedBy({ source, node }: Definition): Definition[] {
    const annotations = node.kind === 'function' ? node.parameters.flatMap(({ annotation }) => annotation ?? []) : [];
    return descendants([node, ...annotations]).flatMap((each) => {
      const name = lastName(each);
      return name && !(each.kind === 'attribute' && COMMON_METHOD.test(name)) ? this.named(name, source) : [];
    });
  }
}
