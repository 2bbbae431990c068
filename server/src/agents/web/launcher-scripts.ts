// Python that starts a server as a child process.
import { oncePer } from '../../collections';
import type { Source } from '../../syntax/source';

const STARTS_PROCESS = /\bsubprocess\b|\bos\.(system|exec\w+)\(/;
const PROGRAM = String.raw`(?:adk|google\.adk\.cli(?:\.\w+)?|uvicorn|gunicorn|hypercorn|streamlit|chainlit|fastapi|langgraph)`;
/** A list of words, or a string that is handed straight to a shell. A docstring or a printed hint is neither. */
const COMMAND = new RegExp(
  String.raw`\[[^[\]]{0,100}["']${PROGRAM}["']\s*,[^[\]]{0,600}\]|\b(?:system|run|Popen|call)\(\s*f?["'][^"'\n]{0,40}\b${PROGRAM} [^\n]{0,300}`,
  'g',
);
const GAP_BETWEEN_WORDS = /(?<=["']),\s+(?=f?["'])/g;

/** The text with all but its server commands blanked and each on one line, at the same offsets. Empty if it has none. */
export const commandsOnly = oncePer(({ text, lines }: Source): string => {
  let script = '';
  for (const { 0: command, index } of STARTS_PROCESS.test(text) ? text.matchAll(COMMAND) : []) {
    if (text.slice(lines.lineStart(index), index).includes('#')) continue;
    const words = command.replace(GAP_BETWEEN_WORDS, ' ').replace(/\s+/g, ' ');
    script = script.padEnd(index, '\n') + words.padEnd(command.length);
  }
  return script;
});

/** A Python file that is named like a start script may be an app of its own instead. */
export function onlyLaunches(source: Source): boolean {
  return /\/gunicorn[^/]*$/.test(source.path) || commandsOnly(source) !== '';
}
