// An MQTT client has no TLS until the code gives it some.
import type { Hazard } from '../../../rules/facts';
import { argumentAt } from '../python/arguments';
import type { Machine } from '../python/machine';
import { anyModulePasses } from '../python/module-texts';
import { type Arguments, literalsOf, type Site } from '../python/values';
import type { Source } from '../syntax/source';
import { isLocalUrl } from './local-urls';

const CONNECTS = /^paho\.mqtt\.client\.Client\.connect(_async)?$/;
const PLAIN_PORT = 1883;

export function plainBrokers(machine: Machine, path: string, args: Arguments, site: Site): Hazard[] {
  if (!CONNECTS.test(path) || args.moreKeywords) return [];
  const [name, port] = [argumentAt(args, 0, 'host'), argumentAt(args, 1, 'port')];
  const [broker] = (name && literalsOf(name.value)) ?? [];
  const isPlain = !port || literalsOf(port.value)?.every((each) => each === PLAIN_PORT);
  if (typeof broker !== 'string' || isLocalUrl(`http://${broker}`) || !isPlain) return [];
  if (anyModulePasses(machine, 'sets TLS for MQTT', setsTls)) return [];
  const advice = "Call tls_set, and use the broker's TLS port.";
  return [{ kind: 'plain-http', at: site, subject: broker, message: 'is reached over plain MQTT', advice }];
}

function setsTls({ text }: Source): boolean {
  return /\.tls_set(_context)?\(/.test(text);
}
