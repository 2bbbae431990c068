// A log call that is given a whole settings object, whose fields include a credential.
import type { Hazard } from '../../../rules/facts';
import { isSecretName } from '../python/taint';
import type { ClassDef, Expr } from '../syntax/ast';
import type { Source } from '../syntax/source';
import { descendants, lastName, nodesAround, type SyntaxNode } from '../syntax/walk';
import { isLog, shownBy } from './logged-secrets';

const DUMPS = /^(model_dump(_json)?|dict|json)$/;
const HIDES_FIELD = /\bSecret|\brepr ?= ?False|\bexclude ?= ?True|: ?(int|float|bool)\b/;
const SHOWS_ITSELF = /\bdef (__repr\w*|__str__|model_dump\w*|dict)\(|_serializer\b/;

export function loggedSettingsIn(sources: Source[]): Hazard[] {
  return sources
    .filter(({ text }) => text.includes('BaseSettings'))
    .flatMap(({ text, module }) =>
      (module?.body ?? []).flatMap((node) => {
        if (node.kind !== 'class') return [];
        const fields = secretFieldsOf(node, text);
        const getters = (module?.body ?? []).flatMap((each) =>
          each.kind === 'function' && text.slice(each.start, each.end).includes(`return ${node.name}(`)
            ? each.name
            : [],
        );
        return fields.length > 0 ? dumpsOf([node.name, ...getters], fields, sources) : [];
      }),
    );
}

function secretFieldsOf({ bases, body, start, end }: ClassDef, text: string): string[] {
  if (!bases.some((base) => lastName(base) === 'BaseSettings') || SHOWS_ITSELF.test(text.slice(start, end))) return [];
  return body
    .flatMap((each) =>
      each.kind === 'assign' && isPlainText(each.annotation) && !HIDES_FIELD.test(text.slice(each.start, each.end))
        ? each.targets
        : [],
    )
    .flatMap((target) => lastName(target) ?? [])
    .filter((name) => isSecretName(name));
}

/** A type of the app's own may stand for `SecretStr`. */
function isPlainText(annotation: Expr | undefined): boolean {
  return !annotation || descendants([annotation]).some((node) => lastName(node) === 'str');
}

/** `makers` are the class and the functions that return one. */
function dumpsOf(makers: string[], fields: string[], sources: Source[]): Hazard[] {
  const made = new RegExp(String.raw`^[ \t]*(\w+)(?:: ?\w+)? ?= ?(?:${makers.join('|')})\(`, 'gm');
  const namesIn = (text: string): string[] => [...text.matchAll(made)].flatMap(([, name]) => name ?? []);
  const exported = [...new Set(sources.flatMap(({ text }) => namesIn(text)))];
  return sources.flatMap(({ path, text, module }) => {
    const body = module?.body ?? [];
    const imported = body.flatMap((node) => (node.kind === 'from-import' ? node.names.map(({ name }) => name) : []));
    const holders = [...namesIn(text), ...exported.filter((name) => imported.includes(name))];
    const isSettings = (node: Expr | undefined): boolean => node?.kind === 'name' && holders.includes(node.id);
    const isWhole = (node: Expr): boolean => {
      if (node.kind === 'attribute') return node.name === '__dict__' && isSettings(node.object);
      if (node.kind !== 'call') return isSettings(node);
      const { callee, args } = node;
      if (callee.kind !== 'attribute') return lastName(callee) === 'vars' && isSettings(args[0]?.value);
      return (
        DUMPS.test(callee.name) && isSettings(callee.object) && !args.some(({ name }) => /clude$/.test(name ?? ''))
      );
    };
    return (holders.length > 0 ? descendants(body) : []).filter(isLog).flatMap((log): Hazard[] => {
      const within = nodesAround(body, log).findLast((node) => node.kind === 'function');
      const isOwn = (node: Expr): boolean =>
        within !== undefined &&
        (within.parameters.some(({ name }) => name === lastName(node)) ||
          (isSettings(node) &&
            givenTo(lastName(node) ?? '', descendants([within])).some(
              (value) => value.kind !== 'call' || !makers.includes(lastName(value.callee) ?? ''),
            )));
      // `settings.dict()` is a dump itself, where `dict(settings)` only shows its argument.
      const shown = log.args.flatMap(({ value }) => shownBy(value, isWhole)).filter((node) => !isOwn(node));
      const scope = (): SyntaxNode[] =>
        descendants(within ? [within] : body.filter(({ kind }) => kind !== 'function' && kind !== 'class'));
      const [name] = shown.flatMap((node) => {
        if (isWhole(node)) return fields.filter((field) => !replacedIn(log).includes(field));
        return node.kind === 'name' ? leftInCopy(node.id, scope(), isWhole, fields) : [];
      });
      const at = { path, start: log.start, end: log.end };
      const message = `the value of '${name ?? ''}' is written to a log with the other settings`;
      return name ? [{ kind: 'secret-logged', at, subject: name, message, confidence: 'medium' }] : [];
    });
  });
}

/** The keys that a log call gives other values, as in `{**dump, "api_key": "***"}`. */
function replacedIn(log: Expr): string[] {
  return descendants([log]).flatMap((node) => {
    if (node.kind === 'call')
      return lastName(node.callee) === 'dict' ? node.args.flatMap(({ name }) => name ?? []) : [];
    return node.kind === 'dict'
      ? node.entries.flatMap(({ key }) => (key?.kind === 'literal' ? String(key.value) : []))
      : [];
  });
}

/** The fields of a dump that the code does not mask by name. A loop or a call may mask any. */
function leftInCopy(name: string, scope: SyntaxNode[], isWhole: (node: Expr) => boolean, fields: string[]): string[] {
  const given = givenTo(name, scope);
  const mayMask = (node: SyntaxNode): boolean =>
    node.kind === 'for' || (node.kind === 'expression' && mayChange(node.value, name));
  if (given.length === 0 || !given.every(isWhole) || scope.some(mayMask)) return [];
  return fields.filter((field) => !scope.some((node) => node.kind === 'literal' && node.value === field));
}

function givenTo(name: string, scope: SyntaxNode[]): Expr[] {
  return scope.flatMap((node) =>
    node.kind === 'assign' && node.targets.some((target) => lastName(target) === name) ? (node.value ?? []) : [],
  );
}

/** A call on the dump or with it, unless it only logs, or pops a key that is written out. */
function mayChange(call: Expr, name: string): boolean {
  if (call.kind !== 'call') return false;
  const { callee, args } = call;
  if (callee.kind === 'attribute' && lastName(callee.object) === name)
    return args[0]?.name !== undefined || args[0]?.value.kind !== 'literal';
  return !isLog(call) && args.some(({ value }) => lastName(value) === name);
}
