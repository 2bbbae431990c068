/** What the analysis found, as plain data that names no framework. Rules and probes read only this. */
import type { Conventions } from './conventions';

/** UTF-16 offsets into a file; the end is exclusive. */
export interface Span {
  path: string;
  start: number;
  end: number;
}

export interface Note {
  at: Span;
  message: string;
}

/** A: untrusted input. B: sensitive data or systems. C: state change or egress. */
export type Leg = 'A' | 'B' | 'C';
export const LEGS: readonly Leg[] = ['A', 'B', 'C'];

export type Confidence = 'high' | 'medium' | 'low';
export type Isolation = 'host' | 'container' | 'hardened-container' | 'remote';

/** Running of code or commands that the model chooses. */
export interface Execution {
  isolation: Isolation;
  /** What the code sees of the process environment. */
  environment: 'passed' | 'inherited' | 'minimal' | 'unknown';
  /** Evaluated by the agent's own interpreter rather than by a child process. */
  inProcess: boolean;
  networked: boolean;
  /** The developer picks the program, and the model only gives it values. */
  isFixedProgram?: boolean;
}

export type Sink = 'shell' | 'option' | 'sql' | 'path' | 'host' | 'code' | 'package' | 'quantity' | 'identity';

/** A value that the model chooses reaches a sink with no sound check on the way. */
export interface Flow {
  sink: Sink;
  /** The tool's parameter, or `state.<key>`. */
  source: string;
  /** A check on the way that can be evaded. */
  weakCheck?: Note;
}

/** `sends` addresses someone. `shares` shows something to other people in passing, as an invitation does. */
export type Act = 'sends' | 'shares' | 'deletes' | 'lists';

export interface Effect {
  kind: 'request' | 'query' | 'process' | 'evaluation' | 'file' | 'service';
  /** A verb phrase, such as "sends mail". It is for people; code reads the other fields. */
  does: string;
  acts?: Act[];
  /** The files that it touches are the app's own, of this sort. */
  ownFiles?: 'settings' | 'output' | 'scratch';
  /** Where its `shell` flows are read by something other than the host's own shell. */
  splice?: { into: 'script' | 'relayed-line'; by: string };
  system: string;
  /** The tables or file names that it touches, for judging their content. Never shown. */
  target?: string;
  /** The names of the file that it writes, for matching with a later removal. Never shown. */
  writes?: string;
  /** For a call to a remote service, its URL's path or its method, for judging what comes back. Never shown. */
  resource?: string;
  legs: Leg[];
  unknownLegs: Leg[];
  basis: 'code' | 'model' | 'guess' | 'declared';
  confidence: Confidence;
  at: Span;
  /** The calls that lead from the tool to `at`. */
  trace: Note[];
  flows?: Flow[];
  /** The parameters, `state.<key>`s and `context.<field>`s that are tested on every path to it. */
  conditions?: string[];
  /** The `state.<key>`s and `context.<field>`s among its arguments. */
  usesContext?: string[];
  irreversible?: boolean;
  /** Whose rights it uses: the process's own, or a credential that the code supplies. */
  rights?: 'ambient' | 'credential';
  /** It is the app's own code or a hook that makes it, so no gate on a tool closes it. */
  sendsReply?: boolean;
  /** The app's own code makes it, and its flows start at the agent's reply. */
  followsReply?: 'unasked' | 'after-asking';
  /** It is leg C only because the model chooses where the request goes. */
  chosenHost?: boolean;
  /** The model chooses the start of a file's path, not only a name in the developer's folder. */
  chosenFolder?: boolean;
  /** The model shapes the command, URL, query or path. */
  steered?: boolean;
  /** Nothing of what it reads is seen to reach the tool's result. */
  isKeptBack?: boolean;
  /** Only a check that can be evaded keeps it from writing. */
  writesIfEvaded?: boolean;
  /** It runs whichever of a server's tools the model names, or the server lists. */
  callsAnyTool?: boolean;
  /** Behind a toolset, the tool of a server in the workspace that has it. */
  operation?: string;
  /** The library function that is called at `at`, by its dotted name. */
  api?: string;
  /** Set for calls that can hang. */
  hasTimeout?: boolean;
  /** The client on which a limit is set for all of its calls. A library's own global one is made nowhere. */
  timedClient?: { madeAt?: Span };
  execution?: Execution;
}

export type GateKind =
  'human' | 'after-untrusted' | 'delegated' | 'conditional' | 'blocked' | 'broken' | 'none' | 'unknown';

export interface Gate {
  kind: GateKind;
  /** A clause that says why, such as "the plugin 'Policy' asks first". */
  why: string;
  at?: Span;
  /** It comes from a policy that would ask for a tool added tomorrow too. */
  isDefault?: boolean;
  /** One yes covers later calls. */
  isBlanket?: boolean;
  /** The cause of a missing gate is the approval switch's default. */
  switchIsOff?: boolean;
  /** It asks, but the answer can never come back. */
  isUnanswerable?: boolean;
  /** A sentence that says how to mend it, where the usual advice does not fit. */
  remedy?: string;
  /** What it would be with the setting that it hangs on switched on. */
  whenOn?: Gate;
  /** A guard may refuse a call, though it asks no one. */
  checksCalls?: boolean;
  /** What a guard that blocks some calls tests: `state.<key>`s and `context.<field>`s. */
  conditions?: string[];
}

export type Authority = 'central' | 'in-tool' | 'prompt-only' | 'none' | 'unknown';

/** A package or image that a package runner fetches, and the argument that names it. */
export interface FetchedPackage {
  name: string;
  at: Span;
  pinned: boolean;
}

/** Third-party code that a toolset brings in at run time. */
export interface Extension {
  runs: 'locally' | 'remotely' | 'unknown';
  /** Undefined when the launch could not be read. */
  pinned?: boolean;
  inheritsEnviron: boolean;
  /** It is started in a container. */
  isContained: boolean;
  /** One for each package that some way of setting it up fetches. */
  fetches?: FetchedPackage[];
  at: Span;
}

export const HAZARD_KINDS = [
  'open-bind',
  'plain-http',
  'tls-off',
  'remote-code',
  'weak-container',
  'trace-export',
  'html-output',
  'secret-literal',
  'secret-logged',
  'secret-shown',
  'token-relayed',
  'server-environ',
  'unpinned-server',
  'oauth-scope',
  'constant-user',
  'memory-save',
] as const;

/** A setting or call that matters in itself. Its message is a clause, and never holds a secret's value. */
export interface Hazard extends Note {
  kind: (typeof HAZARD_KINDS)[number];
  /** The name of the key, scope or argument that it is about. */
  subject: string;
  confidence?: Confidence;
  /** What to do, where the rule's usual advice does not fit. */
  advice?: string;
  /** Other places with the same cause. */
  related?: Note[];
  /** Where the fault starts, if one edit there clears it in several places. */
  source?: Note;
}

export interface StateWrite {
  /** Empty when it is computed. */
  key: string;
  at: Span;
  lifetime: 'call' | 'conversation' | 'user' | 'everyone';
  holds: { chosen: boolean; untrusted: boolean; secret?: string };
}

/** A callback or plugin method that is at fault. The message is a clause about it. */
export interface HookFault extends Note {
  kind: 'signature' | 'fails-open' | 'names-no-tool' | 'not-attached';
  hook: Note;
  /** How the framework calls it, when that is what its signature does not fit. */
  calledWith?: { keywords: string[]; isAwaited: boolean };
  confidence?: Confidence;
}

/** A setting of an agent that lists what must wait for approval. */
export interface AgentSetting {
  keyword: string;
  /** What to add to the list for this tool. */
  names: string[];
  /** The list, where there already is one. */
  existing?: Span;
}

export interface Tool {
  /** As the model sees it; a toolset or executor goes by its class name. */
  name: string;
  kind: 'function' | 'toolset' | 'built-in' | 'agent' | 'executor' | 'step' | 'unresolved';
  agentId: string;
  /** Where it is listed on the agent. */
  registration: Span;
  /** The call that wraps or builds it, where its settings go. */
  wrapper?: Span;
  definition: Span;
  effects: Effect[];
  unresolved: Note[];
  legs: Leg[];
  unknownLegs: Leg[];
  /** Only some paths give it to the agent. */
  isOptional: boolean;
  /** A `legs[]` directive has replaced what was read. */
  isDeclared: boolean;
  gate: Gate;
  authority: Authority;
  /** Whether a tool hook sees its calls. */
  hookable: boolean;
  /** The names that hooks see, with whether each is shown to be harmless. Empty for an unknown toolset. */
  operations: { name: string; harmless: boolean }[];
  /** How the approval switch can be turned on here, or why it cannot. */
  approvalSwitch: { how: 'wrap' | 'set'; onAgent?: AgentSetting } | { obstacle: string };
  /** Why an approval asked from here is never answered. */
  unanswerable?: string;
  /** The agents that it runs go without the app's plugins. */
  dropsPlugins: boolean;
  /** The calls in its body that build a runner. */
  nestedRunners: Span[];
  /** The agents that it runs. */
  runs: string[];
  /** For a toolset: whether the model gets only chosen tools. */
  filtered?: boolean;
  /** For a toolset: the client that lists its tools together with other servers', so that one filter covers them all. */
  listedBy?: Span;
  /** For an unknown toolset: every name in its filter reads like a look-up. */
  looksReadOnly?: boolean;
  extension?: Extension;
  /** Set on the tools of a tool server. */
  served?: ServedAs;
  /** Where a data toolset's write protection is switched off. */
  writesAllowed?: Span;
  /** The OAuth scope that it asks for when none is given. */
  defaultScope?: string;
  hazards: Hazard[];
  stateWrites: StateWrite[];
  /** The `state.<key>`s and `context.<field>`s that its body tests. */
  tests: string[];
  /** The `state.<key>`s that its own body mentions. */
  readsContext?: string[];
  /** Its docstring. For matching only. */
  description?: string;
  /** Lasting stores that it reads or writes. */
  memory: (Note & { scope: 'user' | 'everyone' })[];
}

export interface Instruction {
  at: Span;
  /** For matching only. It may hold secrets, so it is never shown. */
  text: string;
  /** The state keys that are put into it. */
  stateKeys: string[];
  /** The reads whose results are put into it. */
  reads: Effect[];
}

export interface Agent {
  /** Holds no offset, so it survives edits. */
  id: string;
  name: string;
  /** Set when the name is computed, to say what stands in for it. */
  nameNote?: string;
  at: Span;
  /** Where it is listed as a sub-agent. */
  mentions: Span[];
  subAgents: string[];
  tools: Tool[];
  /** It runs only as part of one call to a tool of this agent. */
  calledBy?: string;
  loopsWithoutLimit: boolean;
  /** Its sub-agents run side by side, and none sees what another says. */
  isParallel?: boolean;
  instruction?: Instruction;
  /** The state key that its reply is saved under. */
  outputKey?: string;
  /** State that its callbacks and its output write. */
  stateWrites: StateWrite[];
  /** The agents to which its model can hand the conversation or a task. */
  handsTo: string[];
  /** Those of them whose answers come back to it, though no tool of its own runs them. */
  supervises?: string[];
  /** Agents that a setting is meant to keep it from, and that it can still reach. */
  unenforcedLimits: { setting: string; at: Span; agents: string[] }[];
  /** A hook may refuse its transfers. */
  transfersAreGuarded: boolean;
  /** Its own sub-agents, among `handsTo`, that such a hook lets it reach all the same. */
  handsPastGuardsTo?: string[];
  /** What its guards would do to a function tool that none of them names. */
  newToolGate?: Gate;
}

/** One way in which an app is started. */
export interface Launch {
  kind: 'loader' | 'runner' | 'service';
  /** A noun phrase, such as "the Runner in main.py". */
  description: string;
  at: Span;
  /** The call that builds the app object that it is given. */
  container?: Span;
  resumable: boolean;
  /** It says which conversation the run belongs to, where resuming needs that. */
  namesConversation?: boolean;
  /** Where each of its plugins is made. */
  plugins: Span[];
  record: 'memory' | 'local' | 'durable' | 'unknown';
  longTermMemory?: Span;
  /** Its own loop never replies to a request for approval. */
  ignoresApprovals: boolean;
  /** A plugin records tool calls, in agents used as tools too. */
  pluginsRecord: boolean;
  /** For the loader: the file whose variable it picks up, and an app object that it passes over. */
  loader?: { module: string; packageInit?: string; droppedContainer?: Span };
}

export type Verdict = 'violated' | 'gated' | 'holds' | 'unknown';

export interface LegEvidence {
  /** Absent when the leg comes from the way the app is served. */
  tool?: Tool;
  effect: Effect;
}

export interface RuleOfTwo {
  verdict: Verdict;
  /** Strongest evidence first; for C, open paths first. */
  legs: Record<Leg, LegEvidence[]>;
  /** Tools with leg C that can run without a person. */
  openPaths: Tool[];
  /** What the app's own code does as the agent's reply tells it to. */
  replySinks: Effect[];
  summary: string;
  advice?: string;
}

export interface Framework {
  id: string;
  title: string;
  version: string;
  /** Where the version was read, or that it is assumed. */
  versionSource: string;
  /** The framework's own word for the approval switch. */
  approvalSwitch: string;
  /** Its word for the setting that narrows a toolset, when that is not `tool_filter`. */
  toolFilter?: string;
  /** How to keep message content out of traces. */
  captureAdvice: string;
  /** Why this version cannot run an approval policy. */
  policyObstacle?: string;
  conventions: Conventions;
}

/** Something that the app's code is seen to do for its safety, besides gating. Its message is a clause. */
export interface Control extends Note {
  kind:
    | 'denies-unlisted'
    | 'hides-tools'
    | 'argument-rules'
    | 'fences'
    | 'records-calls'
    | 'record-names-actor'
    | 'record-is-chained'
    | 'record-is-stored'
    | 'record-is-outside'
    | 'record-is-synced'
    | 'record-comes-first'
    | 'redacts'
    | 'limits-calls'
    | 'limits-tool-calls'
    | 'limits-time'
    | 'limits-tokens'
    | 'secret-type'
    | 'vault';
  /** It reaches every agent of the app, those used as tools included. */
  isEverywhere: boolean;
}

/** What a tool's annotations promise. Undefined where they are silent or could not be read. */
export interface Hints {
  at: Span;
  readOnly?: boolean;
  destructive?: boolean;
  openWorld?: boolean;
}

/** How a server presents one of its tools. */
export interface ServedAs {
  as: 'tool' | 'resource';
  /** Its name on the server that defines it, where another has mounted that one. */
  ownName?: string;
  /** For matching only. */
  description: string;
  parameters?: string[];
  hints?: Hints;
  /** It returns fields, and not one run of text. */
  isStructured: boolean;
  logs: boolean;
  /** It logs outside its exception handlers too. */
  logsSuccess?: boolean;
}

export interface ToolServer {
  /** Empty when nothing here starts it. */
  transports: ('stdio' | 'http')[];
  /** Where it listens by default. Empty when that could not be read. */
  ports: number[];
  /** A check of callers' tokens that can refuse one. `isOptional`: some settings go without it. */
  authentication?: Note & { isOptional: boolean };
  /** The files that make or start it. */
  files: string[];
  /** Those, and the others that imports link them to. */
  linkedFiles: string[];
  /** Signs that it has more tools than were found. */
  gaps: Note[];
}

/** An entry agent with all that it can reach. */
export interface App {
  entry: Agent;
  /** Set when it is a tool server. Its one agent then stands for whichever model calls it. */
  server?: ToolServer;
  agents: Agent[];
  tools: Tool[];
  launches: Launch[];
  framework: Framework;
  /** The cap on model calls per run. No `at` means the framework's default; no `calls`, unreadable. */
  callLimit: { calls?: number; at?: Span };
  /** Tool names that steer the conversation and must never be gated. */
  controlTools: string[];
  /** Unless the app is resumable, its layout loses approvals (required) or repeats steps around them (advised). */
  resumability?: 'required' | 'advised';
  hookFaults: HookFault[];
  /** Those that are in force however the app is started. */
  controls: Control[];
  /** Those of its tools, agents and callbacks, and of the code that sets it up. */
  hazards: Hazard[];
  ruleOfTwo: RuleOfTwo;
  unresolved: Note[];
}

/** A tool or executor class in a framework's own source. */
export interface FrameworkClass {
  name: string;
  at: Span;
  switchesOff: { name: string; fallback: string; at: Span }[];
  effects: Effect[];
}

export interface Directive {
  at: Span;
  /** The code that it applies to. */
  covers?: Span;
  reason: string;
  content: { kind: 'ignore'; rules: string[] } | { kind: 'legs'; legs: Leg[] } | { kind: 'malformed'; problem: string };
}
