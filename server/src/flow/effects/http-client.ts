// What a request takes from its client: the headers, and with them the credentials.
import { store, update } from '../../python/containers';
import { isChosen } from '../../python/taint';
import { type External, isNone, optionsOf, type Value } from '../../python/values';
import { secretIn } from '../held-credentials';
import type { LibraryCall } from '../library-call';

const SIGNS_IN = /authorization|token$|^cookie$|auth|session/i;
const NOT_A_LOGIN = /csrf|xsrf|page|continuation|authority/i;
const KEY = /(api|access|app|application|subscription|secret)[-_]?key|^key$|secret/i;

/** A session or a `Request`, whose headers and other settings the code may go on to change. */
export function httpClient(call: LibraryCall, made: External): External {
  const { machine, site } = call;
  const [own, name, value] = [made.client?.fields.get('headers')?.value, call.argument('name'), call.argument('value')];
  if (own?.kind === 'dict' && name && value) {
    store(machine, own, name, { value, site });
    return made;
  }
  const [headers, given] = [machine.heap.dict([]), call.argument('headers')];
  if (given) update(machine, headers, given, site);
  const fields = new Map([['headers', { value: headers, site }]]);
  return { ...made, client: { path: made.path, born: machine.heap.stamp(), fields } };
}

/** A login stands for an account. A key may only meter the use of a public API. */
export function credentialOf(
  call: LibraryCall,
  setting: (name: string) => Value | undefined,
): 'login' | 'key' | undefined {
  const headers = [setting('headers'), call.callee.client?.fields.get('headers')?.value];
  const names = headers.flatMap(keysOf);
  const isGiven = (name: string): boolean => optionsOf(setting(name)).some((option) => !isNone(option));
  const parameters = keysOf(setting('params'));
  if (
    ['auth', 'cookies', 'cert'].some(isGiven) ||
    /\.(Authorized|\w*OAuth\d)(Session|Client)\./.test(call.callee.path) ||
    names.some((name) => SIGNS_IN.test(name) && !NOT_A_LOGIN.test(name) && !KEY.test(name)) ||
    parameters.some((name) => /^(access_?token|password)$/i.test(name))
  )
    return 'login';
  const hasKey = [...names, ...parameters].some((name) => KEY.test(name));
  return hasKey || secretIn(...headers, setting('params'), call.argument('url')) ? 'key' : undefined;
}

/** Headers that come from code or a file that was not read may hold a credential. The model's own do not. */
export function areUnread(headers: Value | undefined): boolean {
  return optionsOf(headers).some((option) =>
    option.kind === 'dict'
      ? option.rest.some(({ slot }) => slot.value.kind !== 'constant' && !isChosen(slot.value))
      : option.kind !== 'constant' && !isChosen(option),
  );
}

export function keysOf(value: Value | undefined): string[] {
  return optionsOf(value).flatMap((option) => (option.kind === 'dict' ? [...option.entries.keys()].map(String) : []));
}
