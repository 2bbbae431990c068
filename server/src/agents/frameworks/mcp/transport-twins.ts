// One server that the code builds in two branches: with an address for HTTP, and without one for stdio.
import type { Runtime } from '../../../flow/runtime';
import { isAlike } from '../../../python/likeness';
import type { Instance } from '../../../python/values';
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
    registrationsOn(local) === registrationsOn(served) &&
    exposureOf(runtime, local).hazards.length === 0
  );
}

function hasAddress(server: Instance): boolean {
  return [server, ...instancesIn(fieldOf(server, 'settings')?.value)].some(({ fields }) =>
    [...fields.keys()].some((name) => FOR_HTTP.test(name)),
  );
}

function registrationsOn(server: Instance): string {
  const starts = startsOf(server).map(({ method }) => method);
  return entriesOf(server, /^(?!__init__$)/)
    .filter(({ method }) => !starts.includes(method))
    .map(({ site, target }) =>
      [
        siteKey(site),
        target?.value.kind === 'function' ? target.value.definition.name : target && siteKey(target.site),
      ].join(),
    )
    .join();
}
