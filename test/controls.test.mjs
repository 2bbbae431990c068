// Each case is code that is added to a small app. Its graph block lists every control that must be found.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { define, IMPORTS } from './support/app-parts.mjs';
import { readCases } from './support/cases.mjs';
import { makeFolder, openFolder } from './support/workspace.mjs';

const FOLDER = path.join(import.meta.dirname, 'controls');
const HEAD = `${IMPORTS}${['tickets', 'orders', 'pay'].map((name) => define(name)).join('')}
def desk(**more):
    return Agent(name="desk", tools=[tickets, orders, pay, *more.pop("tools", [])], **more)
`;

for (const name of fs.readdirSync(FOLDER)) {
  describe(`controls: ${path.basename(name, '.md')}`, () => {
    for (const { title, files, graph } of readCases(path.join(FOLDER, name))) {
      it(title, async () => {
        const { reviewer } = await openFolder(makeFolder({ ...files, 'agent.py': HEAD + files['agent.py'] }));
        const { apps } = reviewer.review();
        assert.equal(apps.length, 1);
        const [{ controls, tools, unresolved }] = apps;
        const { gate, authority } = tools.find((tool) => tool.name === 'pay');
        const found = [
          ...controls.map(({ kind, isEverywhere }) => (isEverywhere ? kind : `${kind} in part`)),
          ...(gate.kind === 'none' ? [] : [`gate ${gate.kind}${gate.whenOn ? ` or ${gate.whenOn.kind}` : ''}`]),
          ...(authority === 'central' ? [authority] : []),
          ...unresolved.map(({ message }) => message),
        ];
        assert.deepEqual([...new Set(found)].sort(), graph.toSorted());
      });
    }
  });
}
