// A file that is named like a test may be a server to try things out with, or the very program that is deployed.
import { posix } from 'node:path';
import { isTestFile } from '../syntax/file-roles';
import type { Sources } from '../syntax/source';

const RECIPE = /(^|\/)(Procfile|Containerfile|Dockerfile([._-](?!.*(test|ci\b|e2e))[\w-]+)?)$/;
const START_COMMAND = /^(CMD|ENTRYPOINT|web:|worker:)(?!.*\b(pytest|unittest|nose2?|locust)\b).*/gm;
const SERVES_TOOLS = /^[ \t]*@\w+\.(tool|call_tool)\b/m;
const RUNS = /^[^#\n]*\.run(_\w+)?\(/m;
const TESTS =
  /^[ \t]*(assert |class Test|(from|import) (pytest|unittest)\b)|\bClient(Session)?\(|(?<!@\w{1,40}\.tool\b.{0,200}\r?\n)^(async )?def test/m;

export function isRecipe(path: string): boolean {
  return RECIPE.test(path);
}

/** The modules with a test's name that a Dockerfile or a Procfile starts. */
export function testsStartedBy(recipe = ''): string[] {
  const words = (recipe.match(START_COMMAND) ?? []).flatMap((command) => command.split(/\W+/));
  return words.map((word) => `${word}.py`).filter((name) => name !== 'conftest.py' && isTestFile(name));
}

/** An agent in a script without tests is most often the test itself, so only a server counts by its text. */
function isUntestedServer(text = ''): boolean {
  return SERVES_TOOLS.test(text) && RUNS.test(text) && !TESTS.test(text);
}

/** `started` are the names that the recipes in its folder and above it start. */
export function isOnlyATest(sources: Sources, path: string, started: string[]): boolean {
  return isTestFile(path) && !started.includes(posix.basename(path)) && !isUntestedServer(sources.read(path)?.text);
}

/** What a file's text says about which files are scanned. It is undefined for a file that has no say. */
export function sayOnTests(path: string, read: () => string | undefined): string | undefined {
  if (isRecipe(path)) return testsStartedBy(read()).join();
  return isTestFile(path) ? String(isUntestedServer(read())) : undefined;
}
