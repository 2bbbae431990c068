// One server that the code builds in two branches: with an address for HTTP, and without one for stdio.
import type { Runtime } from '../../../flow/runtime';
import { isAlike } from '../../../python/likeness';
import type { Instance, Value } from '../../../python/values';
import { areExclusive } from '../../alternatives';
import { fieldOf, instancesIn, siteKey } from '../../fields';
import { exposureOf, startsOf } from './exposure';
import { entriesOf } from './registry';

const FOR_HTTP = /^(host|port|\w+_path|stateless_http|json_response)$/;
const KEPT_BY_US = /^(settings|<\w+>)$/;

/** They differ only in the address, so the card of `served` is the less guarded of the two. */
export function isLocalTwin(runtime: Runtime, local: Instance, served: Instance): boolean {
  if (hasAddress(local) || !hasAddress(served)) return false;
  if (local.symbol !== served.symbol || local.of !== served.of || local.moreFields || served.moreFields) return false;
  if (!areExclusive(runtime, local.site, served.site) && !areExclusive(runtime, served.site, local.site)) return false;
  const isSame = (name: string): boolean => {
    const [one, other] = [local.fields.get(name), served.fields.get(name)];
    return FOR_HTTP.test(name) || KEPT_BY_US.test(name) || Boolean(one && other && isAlike(one.value, other.value));
  };
  return (
    [...local.fields.keys(), ...served.fields.keys()].every(isSame) &&
    haveSameRegistrations(local, served) &&
    exposureOf(runtime, local).hazards.length === 0
  );
}

function hasAddress(server: Instance): boolean {
  return [server, ...instancesIn(fieldOf(server, 'settings')?.value)].some(({ fields }) =>
    [...fields.keys()].some((name) => FOR_HTTP.test(name)),
  );
}

function haveSameRegistrations(local: Instance, served: Instance): boolean {
  const [own, others] = [registrationsOn(local), registrationsOn(served)];
  const isSame = (one: Value | undefined, other: Value | undefined): boolean =>
    one === other || (one === local && other === served) || Boolean(one && other && isAlike(one, other));
  // A helper that registers on either may have been given another backend for each.
  const isSameTarget = (one: Value | undefined, other: Value | undefined): boolean => {
    if (one?.kind !== 'function' || other?.kind !== 'function' || one.scope === other.scope) return isSame(one, other);
    const isSibling = (value: Value): boolean => value.kind === 'function' && value.scope === one.scope;
    return (
      one.definition === other.definition &&
      [...one.scope.variables].every(
        ([name, value]) => isSibling(value) || isSame(value, other.scope.variables.get(name)),
      )
    );
  };
  return (
    own.length === others.length &&
    own.every(({ site, target }, index) => {
      const twin = others[index];
      return twin && siteKey(site) === siteKey(twin.site) && isSameTarget(target?.value, twin.target?.value);
    })
  );
}

function registrationsOn(server: Instance): ReturnType<typeof entriesOf> {
  const starts = startsOf(server).map(({ method }) => method);
  return entriesOf(server, /^(?!__init__$)/).filter(({ method }) => !starts.includes(method));
}
