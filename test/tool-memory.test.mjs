// After an edit, only the tools that it can have changed are read again, and the result is that of a fresh analysis.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { addAtTopLevel, mutateBody } from './support/body-edits.mjs';
import { anyIndex, anyMutation, WORKSPACES } from './support/mutations.mjs';
import { makeFolder, openFolder, review } from './support/workspace.mjs';

const CHECKOUT = { '.git/HEAD': '' };
const TOOLS = `import os
import subprocess

enabled = False
ALLOWED = {}

def shell(line):
    return subprocess.run(["echo", line], timeout=5)

def first(text: str):
    return text

def second(text: str):
    return shell(text)

def third(path: str):
    if enabled:
        os.remove(path)
    for name in ALLOWED:
        os.system(path)

def unused():
    pass

def choose():
    return [first, second, third]
`;
const APPS = {
  ADK: 'from google.adk.agents import Agent\nfrom tools import choose\nroot_agent = Agent(name="a", tools=choose())\n',
  LangChain:
    'from langchain.agents import create_agent\nfrom tools import choose\nagent = create_agent("m", choose())\n',
  'the OpenAI Agents SDK':
    'from agents import Agent, function_tool\nfrom tools import choose\nagent = Agent(name="a", tools=[function_tool(each) for each in choose()])\n',
  'an MCP server':
    'from mcp.server.fastmcp import FastMCP\nfrom tools import choose\nserver = FastMCP("a")\nfor each in choose():\n    server.add_tool(each)\n',
};

/** Makes one edit after a first that starts the memory. Gives how many tools the second ran. */
async function runsAfter(agent, old, replacement) {
  const files = { ...CHECKOUT, 'agent.py': agent, 'tools.py': TOOLS };
  const opened = await openFolder(makeFolder(files));
  const edited = TOOLS.replace(old, replacement);
  assert.notEqual(edited, TOOLS);
  let report;
  for (const text of [`${TOOLS}\n`, TOOLS, edited]) {
    opened.files.setUnsaved(`${opened.root}/tools.py`, text);
    report = opened.report();
  }
  assert.deepEqual(report, await review({ ...files, 'tools.py': edited }));
  const { workspace } = opened.reviewer;
  return workspace.analyse(workspace.units()[0], true).toolRuns;
}

describe('tools after an edit', function () {
  this.timeout(120_000);

  for (const [framework, agent] of Object.entries(APPS))
    it(`runs only the edited tool of three, in ${framework}`, async () => {
      assert.equal(await runsAfter(agent, 'return text', 'return eval(text)'), 1);
    });

  for (const [what, old, replacement, runs] of [
    ['a helper', '["echo", line]', 'line, shell=True', 1],
    ['a comment', 'import os', '# Moves everything.\nimport os', 0],
    ['a function that nothing calls', '    pass', '    return 1', 0],
    ['a half-typed line', '    if enabled', '    size = = 1\n    if enabled', 1],
    ['parameters', 'second(text: str)', 'second(line: str, text)', 1],
    ['a new name at the top level', 'def first', 'SIZES = [int(os.getenv("SIZE"))]\ndef first', 0],
    ['a new function', 'ALLOWED = {}', 'def fresh(sizes=[]):\n    return 1\nALLOWED = {}', 0],
    ['a new name that a tool uses', 'def first', 'shell = os.system\ndef first', 3],
    ['a new statement that fills a table', 'def first', 'ALLOWED.update(a=1)\ndef first', 3],
    ['a function that start-up runs', '[first, second, third]', '[third, second, first]', 3],
    ['a setting', 'enabled = False', 'enabled = True', 3],
    ['a new write to a global', '    pass', '    global enabled\n    enabled = True', 3],
  ])
    it(`runs ${runs} of three after a change to ${what}`, async () => {
      assert.equal(await runsAfter(APPS.ADK, old, replacement), runs);
    });

  it('runs only the edited tool while a new name is typed', async () => {
    const opened = await openFolder(makeFolder({ ...CHECKOUT, 'agent.py': APPS.ADK, 'tools.py': TOOLS }));
    const { workspace } = opened.reviewer;
    const runs = ['pass', 's', 'si', 'siz', 'size', 'size = 1'].map((line) => {
      opened.files.setUnsaved(`${opened.root}/tools.py`, TOOLS.replace('return text', `${line}\n    return text`));
      opened.report();
      return workspace.analyse(workspace.units()[0], true).toolRuns;
    });
    // The first edit starts the memory.
    assert.deepEqual(runs.slice(2), [1, 1, 1, 1]);
  });

  it('runs all three once a table that was only read is written to', async () => {
    assert.equal(await runsAfter(APPS.LangChain, '    pass', '    ALLOWED["a"] = 1'), 3);
  });

  for (const [where, edit] of [
    ['in a body', mutateBody],
    ['at the top level', addAtTopLevel],
  ])
    it(`gives the same result as a fresh analysis, whatever is typed ${where}`, async () => {
      const hasSeveralTools = (files) => Object.values(files).join().split('def ').length > 3;
      const workspaces = WORKSPACES.filter(hasSeveralTools);
      const edits = fc.array(fc.tuple(anyIndex, anyIndex, anyMutation), { minLength: 4, maxLength: 4 });
      let compared = 0;
      const property = fc.asyncProperty(anyIndex, edits, async (index, steps) => {
        const texts = { ...CHECKOUT, ...workspaces[index % workspaces.length] };
        const names = Object.keys(texts).filter((name) => name.endsWith('.py'));
        const opened = await openFolder(makeFolder(texts));
        opened.reviewer.review();
        for (const [file, run, mutation] of steps) {
          const name = names[file % names.length];
          texts[name] = edit(texts[name], run, mutation);
          opened.files.setUnsaved(`${opened.root}/${name}`, texts[name]);
          if (opened.files.stalePaths().length > 0) return;
          assert.deepEqual(opened.report(), await review(texts));
          compared++;
        }
      });
      await fc.assert(property, { seed: 20_260_101, numRuns: 40, endOnFailure: true });
      assert.ok(compared > 80, `only ${compared} states were compared`);
    });
});
