import type { App, Directive, Framework, Hazard, Span } from '../../../rules/facts';
import type { FrameworkModel } from '../../../rules/models/schema';
import type { Intercept, Runtime } from '../flow/runtime';
import type { ModuleResolver } from '../python/module-resolver';
import type { ScannedImport } from '../syntax/import-scan';
import type { Source } from '../syntax/source';

export interface Project {
  runtime: Runtime;
  resolver: ModuleResolver;
  /** The files in scope that the app is made of, sorted. */
  files: string[];
  /** A path as it appears in ids. */
  shortPath(path: string): string;
  usersAreUntrusted: boolean;
  /** Committed files of settings, such as .env, in or above a file's folder. */
  settingsFilesFor(path: string): string[];
  /** The HTML and script files of its front end. */
  pages: string[];
  versionOf(model: FrameworkModel, path: string): Pick<Framework, 'version' | 'versionSource'>;
  /** A framework's apps in this unit. There are none while they are being read. */
  appsOf(framework: string): App[];
  /** The workspace's apps that other agents can call. It analyses them, so it is called only when one is sought. */
  servedAgents(): App[];
  /** The `legs[]` directive that applies to one of these places. */
  declaredLegs(places: Span[]): Directive | undefined;
}

/** What a framework's model file cannot say as data. */
export interface Adapter {
  /** The ids of its models. When set, its builders are run only among files that import one of them. */
  frameworks?: string[];
  intercept: Intercept;
  /** Calls, keywords and quoted dict keys that show a function to be worth running at start-up. */
  builderNames: string[];
  /** Undefined unless the file declares agents without Python; else the files and modules that it refers to. */
  configReferences(source: Source): { files: string[]; modules: ScannedImport[] } | undefined;
  loadConfig(project: Project, path: string): void;
  readApps(project: Project): App[];
  /** Whether the code serves agents that it finds by folder. */
  servesAgents(runtime: Runtime): boolean;
  /** Code that runs agents over the network need not import their framework, and is known by a sign in its text. */
  frontEnds?: {
    framework: FrameworkModel;
    sign: RegExp;
    /** The modules that may hold the agents which such a text names. */
    modulesRunBy(text: string): string[];
    hazards(runtime: Runtime): Hazard[];
  };
}
