// A library's object may hold plain data, whose fields can then be checked one by one.
import { fieldTaint } from './taint';
import { data, type External, type Value } from './values';

interface Access {
  field: string;
  /** A method that gives the same data. */
  getter: string;
}

const accessByObject = new WeakMap<External, Access>();
const knownByObject = new WeakMap<External, { field: string; value: Value }>();

export function withKnownField(object: External, field: string, value: Value): External {
  knownByObject.set(object, { field, value });
  return object;
}

export function withDataField(object: External, access: Access): External {
  accessByObject.set(object, access);
  return object;
}

export function dataField(object: External, name: string): Value | undefined {
  const known = knownByObject.get(object);
  if (name === known?.field) return known.value;
  const access = accessByObject.get(object);
  if (name !== access?.field && name !== access?.getter) return undefined;
  const held = data(fieldTaint(object.taint, access.field));
  return name === access.field ? held : { kind: 'method', receiver: held, name: 'copy' };
}
