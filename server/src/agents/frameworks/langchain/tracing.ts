import type { Hazard } from '../../../../../rules/facts';
import { isTemplate } from '../../../syntax/file-roles';
import type { Project } from '../../adapter';
import { loadedSources } from '../../loaded-sources';

/** Not in a hint that is printed. */
const TRACES =
  /^(?![ \t]*(?:print|log\w*\.\w+)\()[^#\n]*?\b(LANG(?:SMITH|CHAIN)_TRACING(?:_V2)?)["'\]\s]*[=,:]\s*["']?true\b/im;
const TESTS_OWN_SWITCH = /^[ \t]*(el)?if [^\n]{0,80}(tracing|langsmith_enabled|enable_langsmith)/im;
const HIDES = /^[^#\n]*\bLANG(SMITH|CHAIN)_HIDE_INPUTS["'\]\s]*[=,:]\s*["']?true\b/im;

/** LangSmith tracing is off until a variable turns it on, and then it sends content. */
export function tracing(project: Project): Hazard[] {
  const { runtime, files } = project;
  const settings = files.flatMap((path) => project.settingsFilesFor(path)).filter((path) => !isTemplate(path));
  // A module of settings imports no framework, so it is not among the unit's own files.
  const imported = loadedSources(runtime);
  const own = [...files, ...settings].flatMap((path) => runtime.sources.read(path) ?? []);
  const sources = [...new Set([...own, ...imported])];
  if (sources.some(({ text }) => HIDES.test(text))) return [];
  return sources
    .flatMap(({ path, text }): Hazard[] => {
      const found = TRACES.exec(text);
      if (!found || waitsForOwnSwitch(text, found.index)) return [];
      const at = { path, start: found.index + found[0].search(/\S/), end: found.index + found[0].length };
      return [
        {
          kind: 'trace-export',
          at,
          subject: found[1] ?? '',
          message: 'sends traces with prompts and tool arguments in them to LangSmith',
        },
      ];
    })
    .slice(0, 1);
}

/** The line is nested, and since the last line that was not, the code has tested the app's own switch for tracing. */
function waitsForOwnSwitch(text: string, lineStart: number): boolean {
  const lines = text.slice(0, lineStart + 1).split('\n');
  const outer = lines.findLastIndex((line) => /^[\w@]/.test(line));
  return TESTS_OWN_SWITCH.test(lines.slice(outer).join('\n'));
}
