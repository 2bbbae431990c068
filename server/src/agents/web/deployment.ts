// How a container or start script serves the app.
import { posix } from 'node:path';
import type { Hazard } from '../../../../rules/facts';
import type { Source } from '../../syntax/source';
import { openOnFirebase } from './firebase-functions';
import { DEPLOY_PRIVATELY, openByConfig, openOnModal, servesOpenGraphs } from './hosting';
import { commandsOnly } from './launcher-scripts';

const DEPLOYMENT_FILES = [
  /^([Dd]ocker[Ff]ile([._-][\w-]+)?|[\w-]+\.[Dd]ockerfile|Containerfile|(docker-)?compose[\w.-]*\.ya?ml)$/,
  /^(Procfile|(app|render)\.yaml|(railway|vercel|langgraph)\.json|(railway|fly|nixpacks)\.toml|\.replit)$/,
  /^([\w-]+[_-])?((re)?start|run|serve|launch|deploy|entrypoint|boot)[\w-]*\.(sh|ps1|bat|cmd)$/,
  /^([Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|(dev|prod|app|api|backend)\.sh)$/,
  /^(ecosystem\.config\.c?js|supervisord\.conf|[\w-]+\.service)$/,
  /^((start|run|launch)[\w-]*|gunicorn[._]conf(ig)?)\.py$/,
];
const DEPLOYMENT_FOLDER = /\/(deploy|deployments?|docker|infra|scripts)$/;
/** A command goes on after a backslash, in an option on a line of its own, and from an ENTRYPOINT into its CMD. */
const NEXT_LINE = String.raw`\\\r?\n|\r?\n(?=[ \t]+(?:- )?["']?--)|(?<=^ENTRYPOINT .{0,200})(?:\r?\n(?:#.*)?){1,6}(?=CMD )`;
const REST_OF_COMMAND = String.raw`(?:(?!&&| & |; )[^\r\n\\]|${NEXT_LINE}){0,300}`;
const ADDRESS_OPTION = String.raw`(?:--host|--bind|-b|-h|--server\.address)\W{1,6}`;
/** Gunicorn takes a port with no host to mean every interface. */
const EVERY_INTERFACE = String.raw`${ADDRESS_OPTION}(?:\w{1,60}:-)?0\.0\.0\.0|(?:--bind|-b)[ ="',]{1,6}:[\d$]`;
const HOLDS_OPEN_ADDRESS =
  /^[ \t]*(?:(?:export|set|ENV|ARG|-) +)?["$]?(\w{1,60})(?: {0,30}[?:]?[=:] ?| )["']?(?:\$\{\w{1,60}:-)?0\.0\.0\.0/gm;
const PUBLIC_SERVICE = new RegExp(
  String.raw`\b(adk)\W{1,6}deploy\b(?:[^\r\n\\]|\\\r?\n){0,900}?\s--allow[-_]unauthenticated`,
  'g',
);
const SETS_TRANSPORT = /^(mcp-proxy|mcpo)\b|^fastmcp\b[^]*\b(http|sse)\b/;
const SERVES_GRAPHS = /^langgraph\b/;

/** A command, as words or as a JSON list, up to an address that means every interface. Group 1 is set for ADK's. */
function openServerPattern(script: string): RegExp {
  const assignments = [...script.matchAll(/\b(\w{1,60})=(.{0,200})/g)];
  // A program may be held in a shell variable.
  const program = (names: string): string => {
    const holders = assignments.filter(([, , value = '']) => new RegExp(`\\b(${names})\\b`).test(value));
    return `(?:${[`\\b(?:${names})`, ...holders.map(([, name = '']) => `\\$\\{?${name}`)].join('|')})\\b`;
  };
  const openVariables = [...script.matchAll(HOLDS_OPEN_ADDRESS)].map(
    ([, name = '']) => String.raw`${ADDRESS_OPTION}${name}\b(?!:-)`,
  );
  const address = [EVERY_INTERFACE, ...new Set(openVariables)].join('|');
  const servers = [
    `(${program('adk')}(?:\\.cli(?:\\.\\w+)?)?\\W{1,6}(?:web|api_server))`,
    program('uvicorn|gunicorn|hypercorn|daphne|granian|waitress-serve|mcp-proxy|mcpo'),
    String.raw`\b(?:python[\d.]*|uv\W{1,6}run)\W{1,6}(?:-u\W{1,6})?[\w./-]{1,80}\.py\b`,
    String.raw`\bpython[\d.]*\W{1,6}(?:-u\W{1,6})?-m\W{1,6}(?!google\.|streamlit\.|http\.)\w+(?:\.\w+){1,5}`,
    `${program('streamlit|chainlit|fastapi|flask|fastmcp')}\\W{1,6}run\\b`,
    String.raw`\blanggraph\W{1,6}dev\b`,
  ];
  return new RegExp(`(?:${servers.join('|')})${REST_OF_COMMAND}?(?:${address})${REST_OF_COMMAND}`, 'gm');
}

/** These listen on every interface unless they are given an address. */
const OPEN_BY_DEFAULT = new RegExp(String.raw`\b(?:streamlit|fastapi)\W{1,6}run\b${REST_OF_COMMAND}`, 'g');
const NAMES_ADDRESS = /--server\.address|--host|server_address(?!\W{1,4}0\.0\.0\.0)/i;

export function isDeploymentFile(path: string): boolean {
  const name = posix.basename(path);
  return DEPLOYMENT_FILES.some((pattern) => pattern.test(name));
}

/** The folder whose code a file sets up. One that is kept with other deployment files is about the folder above. */
export function folderSetUpBy(path: string): string {
  const folder = posix.dirname(path);
  return isDeploymentFile(path) ? folder.replace(DEPLOYMENT_FOLDER, '') : folder;
}

const OPEN_HOST_VARIABLE = /^[^#\n]{0,200}?\b(\w{0,40}HOST|GRADIO_SERVER_NAME)["']?[ =:]{1,3}["']?0\.0\.0\.0/gm;
const BINDS_TO_VARIABLE =
  /\b((uvicorn|app|mcp|server)\.run(_\w*async)?|FastMCP)\([^\n]{0,200}(\n[^\n]{0,200}){0,3}?\bhost\s?=\s?(?!["'\s])/;

/** Where a variable of the environment is read into `host`, or into a name that is passed as the host. */
function hostReadFrom(name: string, text: string): RegExpExecArray | undefined {
  const reads = new RegExp(
    String.raw`\b(\w{1,60})(?:: ?str)?\s?=\s?(?:(?:str)?\()?(?:os\.)?(?:getenv\(|environ\.get\(|environ\[)["']${name}["']`,
    'gi',
  );
  return [...text.matchAll(reads)].find(
    ([, holder = '']) =>
      /^host$/i.test(holder) ||
      new RegExp(String.raw`(\.run\w*|FastMCP)\([^)]{0,400}\bhost\s?=\s?${holder}\b`).test(text),
  );
}

/** The code takes its address from a variable, which the deployment sets to every interface. */
function openedByVariable(sources: Source[]): Hazard[] {
  const names = sources.flatMap(({ path, text }) =>
    isDeploymentFile(path) && !path.endsWith('.py')
      ? [...text.matchAll(OPEN_HOST_VARIABLE)].map(([, name = '']) => name)
      : [],
  );
  return names
    .flatMap((name) =>
      sources.flatMap(({ path, text }): Hazard[] => {
        const read =
          name === 'GRADIO_SERVER_NAME'
            ? !text.includes('server_name') && /\bgradio\b/.test(text) && /\b\w+\.launch\(/.exec(text)
            : BINDS_TO_VARIABLE.test(text) && hostReadFrom(name, text);
        if (!read || !path.endsWith('.py')) return [];
        const at = { path, start: read.index, end: read.index + read[0].length };
        const message = `listens on every network interface once its deployment sets ${name}`;
        return [{ kind: 'open-bind', at, subject: 'host', message }];
      }),
    )
    .slice(0, 1);
}

function scriptIn(source: Source): string {
  if (source.path.endsWith('.py')) return commandsOnly(source);
  return isDeploymentFile(source.path) ? source.text : '';
}

/** Each command in a deployment file that starts a server beyond loopback. */
export function openCommandsIn(sources: Source[]): { command: string; isAdk: boolean; at: Hazard['at'] }[] {
  return sources
    .map((source) => ({ path: source.path, text: scriptIn(source), source }))
    .filter(({ text }) => text !== '')
    .flatMap(({ path, text, source: { lines } }) =>
      [
        ...text.matchAll(openServerPattern(text)),
        ...text.matchAll(PUBLIC_SERVICE),
        ...(NAMES_ADDRESS.test(text) ? [] : text.matchAll(OPEN_BY_DEFAULT)),
      ]
        .filter(({ index }) => !text.slice(lines.lineStart(index), index).includes('#'))
        .map(({ 0: command, 1: adk, index }) => ({
          command,
          isAdk: adk !== undefined,
          at: { path, start: index, end: index + command.trimEnd().length },
        })),
    );
}

/** Each command that gives a program of any name, or a package that Python runs, such an address. */
export function openProgramsIn(sources: Source[]): { program: string; at: Hazard['at'] }[] {
  const start = String.raw`(?:^[ \t]*(?:ENTRYPOINT|CMD|command:|web:|exec)|\buv\W{1,6}run)\W{1,6}`;
  const launcher = String.raw`(?:(?:uv|poetry)\W{1,6}run\W{1,6})?(?:python[\d.]*\W{1,6}-m\W{1,6})?`;
  const pattern = new RegExp(
    String.raw`${start}${launcher}(\w[\w./-]{0,80})(?![\w./-])${REST_OF_COMMAND}?(?:${EVERY_INTERFACE})`,
    'gm',
  );
  return sources
    .filter(({ path }) => isDeploymentFile(path) && !path.endsWith('.py'))
    .flatMap(({ path, text, lines }) =>
      [...text.matchAll(pattern)]
        .filter(({ index }) => !text.slice(lines.lineStart(index), index).includes('#'))
        .map(({ 0: command, 1: program = '', index }) => ({
          program,
          at: { path, start: index, end: index + command.length },
        })),
    );
}

function moduleServedBy(command: string): string {
  const named = /\b(\w+)(?::[a-z_]|\.py\b)/i.exec(command) ?? /-m\W{1,6}(?:\w+\.)+(\w+)/.exec(command);
  return named?.[1] ?? (command.startsWith('flask') ? 'app' : '');
}

/** The file that a command names with its package, as in `billing.agent:app`, where several may share a base name. */
function fileServedBy(command: string, sources: Source[]): string | undefined {
  const named = /\b(\w+(?:[./]\w+)+)(?::[a-z_]|\.py\b)/i.exec(command)?.[1];
  return named && sources.find(({ path }) => path.endsWith(`/${named.replaceAll('.', '/')}.py`))?.path;
}

interface Server {
  name: string;
  file?: string;
  image?: { port: string; agents: string };
}

/** The port and the folder of agents in an image's ADK command. With no folder named, it serves the working one. */
function imageServing(command: string, path: string): Server['image'] {
  const port = /--port\W{1,6}(\d+)/.exec(command)?.[1];
  if (!port || !/dockerfile|containerfile/i.test(posix.basename(path))) return undefined;
  const words = command.split(/[\s"',[\]\\]+/).filter(Boolean);
  const operands = words.filter((word, index) => !word.startsWith('-') && !/^--[^=]+$/.test(words[index - 1] ?? ''));
  return { port, agents: posix.basename(operands[2] ?? '.') };
}

/** Two images of one server, as for development and production, share a port or their agents. */
function areApart(one: Server['image'], other: Server['image']): boolean {
  return one !== undefined && other !== undefined && one.port !== other.port && one.agents !== other.agents;
}

/** The commands that serve these modules, or every agent in a folder, beyond loopback: one for each server that `inCode` lacks. */
export function openServerIn(sources: Source[], inCode: Hazard[]): Hazard[] {
  const moduleAt = (path: string): string => posix.basename(path, '.py');
  const modules = sources.filter(({ path }) => path.endsWith('.py')).map(({ path }) => moduleAt(path));
  const serving = openCommandsIn(sources).filter(({ command, isAdk }) =>
    SERVES_GRAPHS.test(command)
      ? servesOpenGraphs(sources)
      : (isAdk || modules.includes(moduleServedBy(command))) && !/^mcpo\b[^]*--api-key/.test(command),
  );
  if (serving.length + inCode.length === 0)
    return [
      ...openedByVariable(sources),
      ...openByConfig(sources),
      ...openOnModal(sources),
      ...openOnFirebase(sources),
    ].slice(0, 1);
  const servers = serving.map(({ command, isAdk, at }): Server =>
    isAdk
      ? { name: folderSetUpBy(at.path), image: imageServing(command, at.path) }
      : { name: moduleServedBy(command), file: fileServedBy(command, sources) },
  );
  const known = inCode.map(({ at }): Server => ({ name: moduleAt(at.path), file: at.path }));
  const fresh = serving.filter((_, index) => {
    const { name, file, image } = servers[index] ?? {};
    const earlier = [...known, ...servers.slice(0, index)];
    // A command that names its file exactly speaks for that server, wherever it stands.
    return file
      ? !earlier.some((other) => other.file === file)
      : ![...earlier, ...servers.filter((other) => other.file)].some(
          (other) => other.name === name && !areApart(image, other.image),
        );
  });
  return fresh.map(({ command, isAdk, at }) => ({
    kind: 'open-bind',
    at,
    subject:
      isAdk || SERVES_GRAPHS.test(command)
        ? FRAMEWORK_SERVER
        : SETS_TRANSPORT.test(command)
          ? TRANSPORT_COMMAND
          : 'host',
    message: command.endsWith('unauthenticated')
      ? 'is deployed for anyone to call'
      : 'listens on every network interface',
    advice: command.endsWith('unauthenticated') ? DEPLOY_PRIVATELY : undefined,
  }));
}

/** The subject of a server that runs none of the project's own routes or middleware. */
export const FRAMEWORK_SERVER = 'command';
/** The subject of a command that serves an MCP server's tools over HTTP, whichever transport its code would start. */
export const TRANSPORT_COMMAND = 'transport';
