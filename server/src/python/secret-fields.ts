// Settings that are loaded from a file have no variable whose name marks a secret, only the key that reads one.
import { isSecretName } from './taint';
import { type Data, type External, optionsOf, type Taint, type Value } from './values';

/** A bare `token` is as likely a word or a coin. */
const SECRET_FIELD = /(api_?key|secret(_key)?|password|private_key|(access|refresh|auth|api|bot|sas|bearer)_?token)$/i;

/** What the model or the conversation supplied is no secret from it. */
export function withSecretField(taint: Taint, name: string): Taint {
  const isSecret = SECRET_FIELD.test(name) && isSecretName(name) && taint.every(({ kind }) => kind === 'read');
  return isSecret ? [...taint, { kind: 'secret', name }] : taint;
}

/** A field of a decoded reply, such as the token that signing in gives. */
export function fieldOfReply(reply: External, key: Value | undefined): Value {
  if (key?.kind !== 'constant' || !reply.isResult || !/\.json(\.get)?$/.test(reply.path)) return reply;
  const taint = withSecretField(reply.taint, String(key.value));
  return taint === reply.taint ? reply : { kind: 'data', taint };
}

const CONNECTION_SETTING =
  /(^|_)(DATABASE|DB|POSTGRES(QL)?|MYSQL|MONGO(_?DB)?)_(UR[IL]|DSN)$|(^|_)CONN(ECTION)?_STR(ING)?$/;

/** A database's URL holds its password, unless the default shows a kind that has none, such as a local file. */
export function withPasswordInUrl(variable: Data, fallback: Value): Data {
  const { setting: name = '', taint } = variable;
  if (!CONNECTION_SETTING.test(name) || /SQLITE|FIREBASE|CHROMA|VECTOR/.test(name)) return variable;
  const hasNone = optionsOf(fallback).some(
    (option) =>
      option.kind === 'text' ||
      (option.kind === 'constant' && typeof option.value === 'string' && /^[^@]+$/.test(option.value)),
  );
  return hasNone ? variable : { ...variable, taint: [...taint, { kind: 'secret', name }] };
}
