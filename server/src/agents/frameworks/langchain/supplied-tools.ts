// The tools and sub-agents that an agent has without listing them: a middleware's, a deep agent's, a ready-made agent's.
import type { Runtime } from '../../../flow/runtime';
import { makeArguments } from '../../../python/arguments';
import { truthOf } from '../../../python/conditions';
import {
  constant,
  type Instance,
  isNone,
  lastSegment,
  NONE,
  optionsOf,
  type Single,
  type Site,
  type Slot,
  unknown,
  type Value,
} from '../../../python/values';
import { fieldOf, type Member, membersOf } from '../../fields';
import { runtimeObject } from './context';
import { hasRole, isA, make, ownSymbol, textField } from './objects';
import { inTrial } from './session';
import { suppliedTools, toolsOfKit } from './tool-objects';

const FILE_TOOLS = ['ls', 'read_file', 'glob', 'grep', 'write_file', 'edit_file'];

export function toolsSuppliedBy(runtime: Runtime, holder: Instance): Slot[] {
  const { site } = holder;
  switch (ownSymbol(holder)?.name) {
    case 'ShellToolMiddleware':
      return shellOf(runtime, fieldOf(holder, 'execution_policy')?.value ?? NONE, site);
    case 'FilesystemFileSearchMiddleware':
      return suppliedTools(runtime, 'HostTools', ['glob_search', 'grep_search'], site);
    case 'create_deep_agent':
      return [
        ...fileTools(runtime, holder),
        ...suppliedTools(runtime, 'StateTools', plannerTools(runtime, holder), site),
      ];
    case 'TodoListMiddleware':
      return suppliedTools(runtime, 'StateTools', ['write_todos'], site);
    case 'FilesystemMiddleware':
      return fileTools(runtime, holder);
    case 'RemoteGraph':
      return [{ value: unknown('it runs a graph that is defined elsewhere', site), site }];
    default:
      return hasRole(holder, 'graph') ? toolsOfKit(runtime, holder, site) : [];
  }
}

/** Those that no backend takes elsewhere work on files in the graph's state. */
function fileTools(runtime: Runtime, holder: Instance): Slot[] {
  const backed = membersOf(runtime.machine, fieldOf(holder, 'backend')).flatMap(({ value, site }) =>
    backendTools(runtime, value, site),
  );
  if (backed.some(({ value }) => value.kind !== 'instance')) return backed;
  const names = backed.map(({ value }) => value.kind === 'instance' && textField(value, 'name'));
  // Several routes to the same kind of backend still give the model one tool of each name.
  const kinds = backed.map(({ value }, index) =>
    value.kind === 'instance' && !value.fields.has('inherit_env')
      ? [names[index], value.symbol, value.fields.has('unconfined')].join()
      : index,
  );
  return [
    ...backed.filter((_, index) => kinds.indexOf(kinds[index] ?? index) === index),
    ...suppliedTools(
      runtime,
      'StateTools',
      FILE_TOOLS.filter((name) => !names.includes(name)),
      holder.site,
    ),
  ];
}

/** With no subagents declared, `task` starts only the general-purpose one, which has the same tools. */
function plannerTools({ machine }: Runtime, agent: Instance): string[] {
  const hasPlainTask = agent.writtenAs !== 'SubAgent' && membersOf(machine, fieldOf(agent, 'subagents')).length === 0;
  return ['write_todos', ...(hasPlainTask ? ['task'] : [])];
}

function classOf(value: Single): { name: string; keywords: Map<string, Slot> } {
  const made = value.kind === 'external' ? (value.calls[0] ?? { path: value.path, args: undefined }) : undefined;
  return { name: lastSegment(made?.path ?? ''), keywords: made?.args?.keywords ?? new Map<string, Slot>() };
}

function shellOf(runtime: Runtime, policy: Value, site: Site): Slot[] {
  return optionsOf(policy).flatMap((option) => {
    const { name, keywords } = classOf(option);
    if (isNone(option) || name === 'HostExecutionPolicy') return suppliedTools(runtime, 'HostTools', ['shell'], site);
    if (name !== 'DockerExecutionPolicy')
      return [{ value: unknown("the shell's execution_policy could not be read", site), site }];
    const isOffline = truthOf(runtime.machine, keywords.get('network_enabled')?.value ?? NONE) === false;
    return suppliedTools(runtime, isOffline ? 'ContainerTools' : 'NetworkedContainerTools', ['shell'], site);
  });
}

function backendTools(runtime: Runtime, backend: Single, site: Site): Slot[] {
  const { machine } = runtime;
  const each = (value: Value | undefined): Slot[] =>
    optionsOf(value).flatMap((option) => backendTools(runtime, option, site));
  if (backend.kind === 'function') {
    const build = (): Value => machine.call(backend, makeArguments(site, [runtimeObject(machine, site)]), site);
    const made = inTrial(runtime, site, () => runtime.watch(site, build).result);
    if (made && optionsOf(made).every(({ kind }) => kind !== 'function')) return each(made);
  }
  const { name, keywords } = classOf(backend);
  switch (name) {
    case 'StateBackend':
      return [];
    case 'StoreBackend':
      return suppliedTools(runtime, 'StoredFileTools', ['read_file'], site);
    case 'FilesystemBackend': {
      const mode = keywords.get('virtual_mode');
      // The default depends on the release, so only a written False counts.
      if (!mode || truthOf(machine, mode.value) !== false || isNone(mode.value))
        return suppliedTools(runtime, 'HostTools', FILE_TOOLS, site);
      return FILE_TOOLS.map((tool) => {
        const fields = new Map<string, Slot>([['name', { value: constant(tool), site }]]).set('unconfined', mode);
        return { value: make(runtime, 'langchain.HostTools', fields, site), site };
      });
    }
    case 'LocalShellBackend': {
      const inherits = { value: keywords.get('inherit_env')?.value ?? constant(false), site };
      const shell = make(
        runtime,
        'langchain.HostTools',
        [
          ['name', { value: constant('execute'), site }],
          ['inherit_env', inherits],
        ],
        site,
      );
      return [...suppliedTools(runtime, 'HostTools', FILE_TOOLS, site), { value: shell, site }];
    }
    case 'CompositeBackend': {
      const [first, second] = backend.kind === 'external' ? (backend.calls[0]?.args.positional ?? []) : [];
      const routes = optionsOf((keywords.get('routes') ?? second)?.value).flatMap((option): Value[] =>
        option.kind === 'dict' ? [...option.entries.values()].map(({ value }) => value) : [option],
      );
      return [(keywords.get('default') ?? first)?.value, ...routes].flatMap(each);
    }
    default:
      return [{ value: unknown("there is no model of this deep agent's backend", site), site }];
  }
}

/** A declared sub-agent takes its parent's backend, and its tools and `interrupt_on` unless it has its own. A compiled one takes nothing. */
export function subAgentsOf(runtime: Runtime, parent: Instance): Member[] {
  const { machine } = runtime;
  return membersOf(machine, fieldOf(parent, 'subagents')).flatMap((member): Member[] => {
    const { value, site } = member;
    const fields =
      value.kind === 'dict'
        ? new Map([...value.entries].map(([key, slot]) => [String(key), slot]))
        : value.kind === 'instance' && isA(value, 'SubAgent')
          ? value.fields
          : undefined;
    if (!fields || fields.has('graph_id')) return [member];
    const compiled = fields.get('runnable') ?? fields.get('graph');
    if (compiled) return membersOf(machine, compiled);
    const inherited = [...parent.fields].filter(([key]) => ['tools', 'interrupt_on', 'backend'].includes(key));
    const at = value.kind === 'instance' ? value.site : (fields.get('name')?.site ?? site);
    return [
      {
        ...member,
        value: Object.assign(make(runtime, 'deepagents.create_deep_agent', [...inherited, ...fields], at), {
          writtenAs: 'SubAgent',
        }),
      },
    ];
  });
}
