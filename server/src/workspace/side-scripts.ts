// The Python that shares a project with an app, such as its seed scripts and its backend. It is read only for secrets and for what a deploy script switches on.
import { posix } from 'node:path';
import { DEPLOY_SCRIPT } from '../agents/web/deployed-tracing';
import { isInside } from './disk';
import type { Files } from './files';

const MANIFESTS = ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile'];
/** A larger project is more than the app. */
export const MAX_PROJECT_FILES = 200;

/** Gives the Python files of the project around a file, which is the nearest folder that lists its dependencies, and any deploy script just above its folder. */
export function projectScripts(files: Files, roots: string[], paths: string[]): (file: string) => string[] {
  const byFolder = new Map<string, string[]>();
  const find = (folder: string): string[] => {
    if (!roots.some((root) => isInside(root, folder))) return [];
    if (!MANIFESTS.some((name) => files.kindOf(`${folder}/${name}`)))
      return posix.dirname(folder) === folder ? [] : around(folder);
    const scripts = paths.filter((path) => path.endsWith('.py') && isInside(folder, path));
    return scripts.length > MAX_PROJECT_FILES ? [] : scripts;
  };
  const around = (path: string): string[] => {
    const folder = posix.dirname(path);
    const scripts = byFolder.get(folder) ?? find(folder);
    byFolder.set(folder, scripts);
    return scripts;
  };
  const deployScripts = paths.filter((path) => DEPLOY_SCRIPT.test(path));
  return (file) => {
    const scripts = around(file);
    const above = posix.dirname(posix.dirname(file));
    const others = deployScripts.filter((path) => posix.dirname(path) === above && !scripts.includes(path));
    return others.length > 0 ? [...scripts, ...others] : scripts;
  };
}
