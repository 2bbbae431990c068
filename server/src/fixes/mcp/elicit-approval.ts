// Makes a server's tool ask through elicitation, and stop unless the answer is a yes.
import { gte } from '@renovatebot/pep440';
import type { Framework } from '../../../../rules/facts';
import { isSecretName } from '../../python/taint';
import type { FunctionDef, Import, Parameter } from '../../syntax/ast';
import { descendants, docstringOf, lastName, nodesAround } from '../../syntax/walk';
import { type FixContext, Obstacle, type Plan, type Target } from '../plan';
import { type PythonFile, PythonFiles } from '../python-file';

const FORM = 'ToolApproval';
const INJECTED = /^(Depends|Current\w+|TokenClaim|Progress)$/;

export function elicitApproval(targets: Target[], context: FixContext): Plan {
  const files = new PythonFiles(context.sources);
  const forms = new Set<PythonFile>();
  const notes = new Set(['A client that does not support elicitation now gets an error from this tool.']);
  const byPlace = new Map(targets.map((target) => [JSON.stringify(target.tool?.definition), target]));
  for (const { app, tool } of byPlace.values()) {
    if (!tool) throw new Obstacle('the finding is not about one tool');
    if ('obstacle' in tool.approvalSwitch) throw new Obstacle(tool.approvalSwitch.obstacle);
    const file = files.get(tool.definition.path);
    const definition = nodesAround(file.body, tool.definition).findLast((node) => node.kind === 'function');
    if (!definition) throw new Obstacle("the tool's function could not be found");
    checkCanChange(file, definition, context);
    if (!definition.isAsync) {
      file.insert(file.source.text.lastIndexOf('def', definition.nameRange.start - 'def'.length), 'async ');
      notes.add(`'${definition.name}' is now async, so a slow call in it holds up the server's other requests.`);
    }
    const takesBool = app.framework.id === 'fastmcp';
    if (!takesBool && !forms.has(file)) addForm(file, definition);
    forms.add(file);
    ask(file, definition, contextParameter(file, definition, app.framework), takesBool);
  }
  return { edits: files.edits, newFiles: [], notes: [...notes] };
}

function checkCanChange(file: PythonFile, definition: FunctionDef, { sources, codeFiles }: FixContext): void {
  const { name, decorators, parameters, body, isAsync } = definition;
  const inside = descendants(body);
  const [first] = body;
  if (!first || !file.startsLine(first)) throw new Obstacle(`the body of '${name}' is on the line of its def`);
  if (parameters.some(({ star }) => star === '**')) throw new Obstacle(`'${name}' takes ** arguments`);
  if (inside.some(({ kind }) => kind === 'yield' || kind === 'yield-from')) throw new Obstacle(`'${name}' yields`);
  if (isAsync && parameters.some(isContext)) return;
  const isRegistration = (node: (typeof decorators)[number]): boolean =>
    lastName(node.kind === 'call' ? node.callee : node) === 'tool';
  if (!isAsync && !decorators.every(isRegistration))
    throw new Obstacle(`another decorator of '${name}' may not take an async function`);
  const startsLoop = /^(asyncio|anyio)\.run$|\.run_until_complete$/;
  if (!isAsync && inside.some((node) => node.kind === 'call' && startsLoop.test(file.textOf(node.callee))))
    throw new Obstacle(`'${name}' starts an event loop, which an async function cannot`);
  const caller = codeFiles().find((path) => {
    const source = sources.read(path);
    if (!source?.text.includes(`${name}(`)) return false;
    const stem = file.path.replace(/^.*\/|\.py$/g, '');
    return descendants(source.module?.body ?? []).some((node) => {
      if (node.kind !== 'call' || lastName(node.callee) !== name) return false;
      if (node.callee.kind === 'attribute') return [stem, 'self'].includes(lastName(node.callee.object) ?? '');
      return path === file.path || !new RegExp(`\\bdef ${name}\\(`).test(source.text);
    });
  });
  if (caller)
    throw new Obstacle(`${caller.split('/').pop() ?? ''} calls '${name}' directly, and that call would break`);
}

function isContext({ annotation }: Parameter): boolean {
  return descendants(annotation ? [annotation] : []).some((node) => lastName(node) === 'Context');
}

function isFrom(...packages: string[]): (statement: Import) => boolean {
  return (statement) => statement.kind === 'from-import' && packages.includes(statement.module.split('.')[0] ?? '');
}

/** The name of the function's Context, which is added if it has none. */
function contextParameter(file: PythonFile, definition: FunctionDef, { id, version }: Framework): string {
  const { parameters, nameRange } = definition;
  const existing = parameters.find(isContext);
  if (existing) return existing.name;
  const module = id === 'fastmcp' ? id : `mcp.server.${gte(version, '2.0.0') ? 'mcpserver' : 'fastmcp'}`;
  const type = file.imports.use({ module, name: 'Context', before: definition.start, isKin: isFrom(id) });
  const name = freeName(definition, 'ctx');
  const { text } = file.source;
  const start = text.indexOf('(', nameRange.end);
  const after = parameters.at(-1)?.end ?? start + 1;
  const tail = /^(?:[\s,]|#.*[\r\n])*\)/.exec(text.slice(after))?.[0];
  if (tail === undefined) throw new Obstacle(`the parameters of '${definition.name}' could not be extended`);
  const needsStar =
    parameters.some(({ fallback }) => fallback) && !parameters.some(({ keywordOnly, star }) => keywordOnly || star);
  file.append({ start, end: after + tail.length }, parameters, [...(needsStar ? ['*'] : []), `${name}: ${type}`]);
  return name;
}

function freeName({ parameters, body }: FunctionDef, wanted: string): string {
  const taken = new Set([...parameters.map(({ name }) => name), ...descendants(body).map(lastName)]);
  let name = wanted;
  while (taken.has(name)) name += '_';
  return name;
}

function addForm(file: PythonFile, definition: FunctionDef): void {
  const [bound] = file.bindingsOf(FORM);
  if (bound?.kind === 'class' && /^[ \t]+approve: bool\b/m.test(file.textOf(bound))) return;
  if (bound) throw new Obstacle(`the name ${FORM} is taken`);
  const index = file.body.findIndex(({ end }) => end >= definition.end);
  const [previous, holder = definition] = [file.body[index - 1], file.body[index]];
  const request = { module: 'pydantic', name: 'BaseModel', before: holder.start, isKin: isFrom('pydantic', 'mcp') };
  const form = `class ${FORM}(${file.imports.use(request)}):\n${file.indentUnit}approve: bool`;
  if (previous) file.insertLinesAfter(previous.end, `\n\n${form}`);
  else file.insertLinesBefore(holder.start, `${form}\n\n`);
}

/** A refusal raises, since a returned message would not fit the tool's declared result. */
function ask(file: PythonFile, definition: FunctionDef, context: string, takesBool: boolean): void {
  const { name, parameters, body } = definition;
  const isShown = (parameter: Parameter): boolean =>
    !isContext(parameter) &&
    !/^(self|cls)$/.test(parameter.name) &&
    !isSecretName(parameter.name) &&
    !(parameter.fallback?.kind === 'call' && INJECTED.test(lastName(parameter.fallback.callee) ?? ''));
  const shown = parameters.filter(isShown).map((parameter) => `{${parameter.name}=}`);
  const question = shown.length > 0 ? `f"Allow ${name} with ${shown.join(', ')}?"` : `"Allow ${name}?"`;
  const answer = freeName(definition, 'approval');
  const [first = definition] = body;
  const indent = file.source.lines.indentAt(first.start);
  const lines = [
    `${answer} = await ${context}.elicit(${question}, ${takesBool ? 'response_type=bool' : FORM})`,
    `if ${answer}.action != "accept" or not ${answer}.data${takesBool ? '' : '.approve'}:`,
    `${file.indentUnit}raise PermissionError("The user did not approve ${name}.")`,
  ]
    .map((line) => indent + line)
    .join('\n');
  if (docstringOf(definition)) file.insertLinesAfter(first.end, lines);
  else file.insertLinesBefore(first.start, lines);
}
