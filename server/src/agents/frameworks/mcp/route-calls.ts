// One call of a FastAPI route: which parameters the model fills, and which FastAPI does.
import { annotatedTypes, chosenByModel, validatedArgument } from '../../../flow/parameters';
import type { Runtime } from '../../../flow/runtime';
import { argumentAt, makeArguments } from '../../../python/arguments';
import { itemsOf } from '../../../python/containers';
import { join } from '../../../python/join';
import type { Machine } from '../../../python/machine';
import { isSecretName } from '../../../python/taint';
import { extendsFrom } from '../../../python/typed-fields';
import {
  type ClassValue,
  DATA,
  type External,
  type FunctionValue,
  lastSegment,
  OPAQUE,
  optionsOf,
  type Scope,
  type Value,
} from '../../../python/values';
import type { Expr, Parameter } from '../../../syntax/ast';
import { descendants, lastName } from '../../../syntax/walk';
import { membersOf } from '../../fields';
import { callWithChosenArguments, definitionOf, type Inject } from '../../tool-calls';
import type { Route } from './api-routes';

const MARKER = /^(Depends|Security|Header|Cookie)$/;
const SUPPLIED = /^(fastapi|starlette)\.(\w+\.)*(Request|HTTPConnection|Response|BackgroundTasks|SecurityScopes)$/;

/** `sent` gives the parameters that come with the request. */
export function callRoute(
  { machine }: Runtime,
  { endpoint, dependencies }: Pick<Route, 'endpoint' | 'dependencies'>,
  request: Value | undefined,
  sent: Inject = (callee, parameter) => validatedArgument(machine, callee, parameter),
): Value {
  const site = definitionOf(endpoint);
  // FastAPI calls each provider once for a request.
  const provided = new Map<FunctionValue, Value>();
  const provide = (provider: Value | undefined): Value => {
    if (provider?.kind === 'external' && provider.path.startsWith('fastapi.security.')) return DATA;
    if (provider?.kind === 'union') return join(provider.options.map(provide));
    if (provider?.kind === 'class') return construct(provider);
    if (provider?.kind === 'instance' && provider.of?.lineage.some(({ fields }) => fields.has('__call__')))
      return provide(machine.attribute(provider, '__call__', site));
    if (provider?.kind !== 'function') return OPAQUE;
    const known = provided.get(provider);
    if (known) return known;
    provided.set(provider, OPAQUE);
    const result = callWithChosenArguments(machine, provider, inject, site);
    const yields = descendants(provider.definition.body).some(({ kind }) => kind === 'yield');
    const value = yields ? join(itemsOf(machine, result, site).map((slot) => slot.value)) : result;
    provided.set(provider, value);
    return value;
  };
  const construct = (type: ClassValue): Value => {
    const init = type.lineage.find(({ fields }) => fields.has('__init__'))?.fields.get('__init__')?.value;
    if (init?.kind !== 'function' || provided.has(init)) return machine.callBlindly(type, site);
    provided.set(init, OPAQUE);
    const keywords = init.definition.parameters
      .slice(1)
      .filter(({ star }) => !star)
      .map((each): [string, Value] => [each.name, inject(init, each) ?? chosenByModel(each.name)]);
    provided.delete(init);
    return machine.call(type, makeArguments(site, [], keywords), site);
  };
  const inject: Inject = (callee, parameter) => {
    const types = annotatedTypes(machine, callee, parameter);
    const supplied = types.find((type): type is External => type.kind === 'external' && SUPPLIED.test(type.path));
    if (supplied) return supplied.path.endsWith('.Request') ? request : supplied;
    const marker = markerOf(machine, callee, parameter);
    const kind = marker && lastSegment(marker.path);
    const provider = providerOf(marker) ?? types[0];
    // A Pydantic model under `Depends` is filled from the query.
    if ((kind === 'Depends' || kind === 'Security') && !extendsFrom(provider, 'pydantic')) return provide(provider);
    // fastmcp lists headers among a tool's arguments, but a credential comes from the host, whose headers win.
    if (kind === 'Cookie' || (kind === 'Header' && isSecretName(parameter.name))) return DATA;
    return sent(callee, parameter);
  };
  for (const { value } of dependencies.flatMap((slot) => membersOf(machine, slot))) provide(providerOf(value));
  return callWithChosenArguments(machine, endpoint, inject, site);
}

function providerOf(marker: Value | undefined): Value | undefined {
  const made = marker?.kind === 'external' ? marker.calls[0] : undefined;
  return made && argumentAt(made.args, 0, 'dependency')?.value;
}

/** It is the parameter's default, or is in an `Annotated` that is written in place or under a name. */
function markerOf(machine: Machine, callee: FunctionValue, { name, annotation }: Parameter): External | undefined {
  const { defaults, scope } = callee.wraps ?? callee;
  const written = annotation && (markerIn(machine, annotation, scope) ?? markerBehind(machine, annotation, scope));
  return [defaults.get(name), written]
    .flatMap(optionsOf)
    .find((each): each is External => each.kind === 'external' && MARKER.test(lastSegment(each.path)));
}

function markerIn(machine: Machine, annotation: Expr, scope: Scope): Value | undefined {
  const call = descendants([annotation]).find(
    (node) => node.kind === 'call' && MARKER.test(lastName(node.callee) ?? ''),
  );
  let marker: Value | undefined;
  if (call?.kind === 'call') machine.inFrame({ scope }, () => (marker = machine.evaluate(call)));
  return marker;
}

/** An alias evaluates to its bare type, so it is looked for in the file that has the same value under that name. */
function markerBehind(machine: Machine, annotation: Expr, scope: Scope): Value | undefined {
  const name = lastName(annotation) ?? '';
  const held = scope.module.scope.variables.get(name);
  if (annotation.kind === 'name' ? !held : annotation.kind !== 'attribute') return undefined;
  for (const module of [scope.module, ...machine.modules.values()]) {
    const value = module.scope.variables.get(name);
    if (!value || (annotation.kind === 'name' && value !== held)) continue;
    const alias = module.source?.module?.body.findLast(
      (each) => each.kind === 'assign' && each.targets.some((target) => lastName(target) === name),
    );
    if (alias?.kind === 'assign' && alias.value) return markerIn(machine, alias.value, module.scope);
  }
  return undefined;
}
