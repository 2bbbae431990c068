// Settings, replies and libraries' objects have no variable whose name marks a secret, only the key that reads one.
import type { Expr } from '../syntax/ast';
import { descendants, lastName } from '../syntax/walk';
import type { Frame } from './machine';
import { ALL_SETTINGS, isSecretName, mapTaint, taintOf, withoutSecrets } from './taint';
import { type Data, type External, optionsOf, type Taint, type Value } from './values';

/** A bare `token` is as likely a word or a coin. */
const SECRET_FIELD = /(api_?key|secret(_key)?|password|private_key|(access|refresh|auth|api|bot|sas|bearer)_?token)$/i;

/** What the model or the conversation supplied is no secret from it. */
export function withSecretField(taint: Taint, name: string): Taint {
  const isSecret = SECRET_FIELD.test(name) && isSecretName(name) && taint.every(({ kind }) => kind === 'read');
  return isSecret ? [...taint, { kind: 'secret', name }] : taint;
}

const OAUTH_TOKEN = /^(access|refresh|id)_token$/;

/** `{"access_token": access_token}` says twice what it holds, wherever that came from. One that the model gave is no secret from it. */
export function withNamedToken({ running }: Frame, key: Expr, written: Expr, value: Value): Value {
  const name = lastName(written) ?? '';
  if (key.kind !== 'literal' || key.value !== name || !OAUTH_TOKEN.test(name)) return value;
  const isKnown =
    descendants(running ? [running.definition] : []).some(
      (node) =>
        node.kind === 'assign' && node.targets.some((each) => lastName(each) === name) && isFlagOrPiece(node.value),
    ) ||
    optionsOf(value).some(({ kind }) => kind === 'text') ||
    taintOf(value).some((origin) => origin.kind === 'secret' || /token$/i.test(origin.name));
  return isKnown ? value : mapTaint(value, (taint) => [...taint, { kind: 'secret', name }]);
}

function isFlagOrPiece(value: Expr | undefined): boolean {
  if (value?.kind === 'call')
    return /^(bool|len|exists|is_?file)$|^_?(has|is)_|mask|redact/.test(lastName(value.callee) ?? '');
  return (
    value?.kind === 'compare' || value?.kind === 'not' || (value?.kind === 'subscript' && value.index.kind === 'slice')
  );
}

/** An entry of what a library gave: a reply, a row or a store of settings. */
export function fieldOfReply(whole: External, key: Value | undefined): Value {
  if (key?.kind !== 'constant' || !/^[\w.-]+$/.test(String(key.value))) return whole;
  const [record, name] = [oneClaim(oneSetting(whole)), String(key.value)];
  const taint = withSecretField(record.taint, name);
  return taint === record.taint ? record : { kind: 'data', taint };
}

/** What a fixed name picks from a store of settings shows none of the others. */
export function oneSetting(store: External): External {
  return store.taint.includes(ALL_SETTINGS)
    ? { ...store, taint: store.taint.filter((origin) => origin !== ALL_SETTINGS) }
    : store;
}

/** An ID token that is read by key has been decoded, and a claim such as `email` signs nobody in. */
function oneClaim(token: External): External {
  const taint = token.taint.filter(({ kind, name }) => kind !== 'secret' || name !== 'id_token');
  return taint.length < token.taint.length ? { ...token, taint } : token;
}

/** Whole names only, since `reset_password` and `create_api_key` are things that a client does. */
const SECRET_MEMBER =
  /\.(api_key|client_secret|private_key|(access|refresh|id)_token|get_secret_value|fetch_id_token)$|(credential|\.auth\.default\b).{0,200}\.(token|to_json)$/i;

/** What a vault's entry holds beside its value. */
const ABOUT_A_SECRET = /^(user_?name|name|properties|expires_on|expiry)$/;

/** The parts of a reply's URL that leave its query out. */
const BESIDE_QUERY = /\.url\.(host|port|scheme|netloc|path|origin|copy_with|copy_remove_param|with_query)$/;

/** An attribute of a library's object that is a credential, or a method that gives one. */
export function withSecretMember(member: Value, name: string): Value {
  if (member.kind === 'external' && (ABOUT_A_SECRET.test(name) || BESIDE_QUERY.test(member.path)))
    return { ...member, taint: withoutSecrets(member.taint) };
  if (member.kind !== 'external' || !SECRET_MEMBER.test(member.path)) return member;
  const isMethod = /^(get|fetch|to)_/.test(name);
  // With no call on the way, `oauth2.id_token` is a module.
  if (!isMethod && member.calls.length === 0) return member;
  return { ...member, taint: [...member.taint, { kind: 'secret', name: isMethod ? `${name}()` : name }] };
}

const CONNECTION_SETTING =
  /(^|_)(DATABASE|DB|POSTGRES(QL)?|MYSQL|MONGO(_?DB)?)_(UR[IL]|DSN)$|(^|_)CONN(ECTION)?_STR(ING)?$/i;

/** A database's URL holds its password, unless the default shows a kind that has none, such as a local file. */
export function withPasswordInUrl(variable: Data, fallback: Value): Data {
  const { setting: name = '', taint } = variable;
  if (!CONNECTION_SETTING.test(name) || /SQLITE|FIREBASE|CHROMA|VECTOR/i.test(name)) return variable;
  const hasNone = optionsOf(fallback).some(
    (option) =>
      option.kind === 'text' ||
      (option.kind === 'constant' && typeof option.value === 'string' && /^[^@]+$/.test(option.value)),
  );
  return hasNone ? variable : { ...variable, taint: [...taint, { kind: 'secret', name }] };
}
