// `to_thread(path.mkdir)` reads a method as if it were a field. On a value of unknown type only the later call tells.
import type { BuiltinMethod, Value } from './values';

const PATH_METHOD =
  /^((read|write)_(text|bytes)|unlink|(mk|rm|iter)dir|rglob|l?stat|exists|is_(file|dir|symlink)|resolve)$/;

const methods = new WeakMap<Value, BuiltinMethod>();

/** `field` is what the attribute gives as plain data. */
export function withMethod(field: Value, method: BuiltinMethod): Value {
  if (PATH_METHOD.test(method.name)) methods.set(field, method);
  return field;
}

export function passedMethod(callee: Value): BuiltinMethod | undefined {
  return methods.get(callee);
}
