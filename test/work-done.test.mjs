// Speed is asserted as work done, never as time. `npm run bench` measures the time.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { engine, makeFolder, REPOSITORY } from './support/workspace.mjs';

const { AGENT_FILE, generateWorkspace, LARGE_TOOL_FILE, UNTRUSTED_READ } = engine.benchWorkspace;
let parse;
before(async () => (parse = await engine.loadPythonParser((name) => path.join(REPOSITORY, 'dist', name))));

function open(fileCount, hasAgents) {
  const root = makeFolder();
  generateWorkspace(root, fileCount, hasAgents);
  const parsed = [];
  const files = new engine.Files((text) => parsed.push(text) && parse(text));
  return { root, parsed, files, reviewer: new engine.Reviewer(files, { roots: [root], include: [root] }) };
}

describe('work done', () => {
  it('loads the grammar once, however many workspaces are opened', async () => {
    assert.equal(await engine.loadPythonParser((name) => path.join(REPOSITORY, 'dist', name)), parse);
  });

  it('parses nothing where there is no agent code', () => {
    const { parsed, reviewer } = open(200, false);
    assert.equal(reviewer.review().coverage.files, 200);
    assert.equal(parsed.length, 0);
  });

  it("parses each of the apps' files once, and no other", () => {
    const { parsed, reviewer } = open(200);
    assert.equal(reviewer.review().apps.length, 4);
    assert.equal(parsed.length, 4 * 8);
    assert.equal(reviewer.workspace.analyses, 4);
  });

  it('does not keep an old analysis when an edit is reported before the new file beside it', () => {
    const agent =
      'from google.adk.agents import Agent\nfrom extra import ping\nroot_agent = Agent(name="a", tools=[ping])\n';
    const root = makeFolder({ 'agent.py': agent });
    const files = new engine.Files(parse);
    const reviewer = new engine.Reviewer(files, { roots: [root], include: [root] });
    reviewer.review();
    fs.writeFileSync(`${root}/extra.py`, 'def ping(): return 1\n');
    for (const name of ['agent.py', 'extra.py']) files.changedOnDisk(`${root}/${name}`);
    assert.deepEqual(
      reviewer.review().apps[0].tools.map(({ kind }) => kind),
      ['function'],
    );
  });

  it('answers for one file by analysing only its app', () => {
    const { root, reviewer } = open(200);
    assert.equal(reviewer.around([`${root}/${LARGE_TOOL_FILE}`]).review().apps.length, 1);
    assert.equal(reviewer.workspace.analyses, 1);
  });

  it('answers first for a file in a large workspace without reading the files far from it', () => {
    const { root, files, reviewer } = open(engine.LIMITS.MAX_NEIGHBOURS + 50);
    const file = `${root}/${AGENT_FILE}`;
    const messages = ({ findings }) => findings.filter(({ at }) => at.path === file).map(({ message }) => message);
    const first = messages(reviewer.around([file]).review());
    assert.ok(!files.hasRead(`${root}/services/service_1/library_1/module_0.py`));
    assert.ok(first.length > 0);
    assert.deepEqual(first, messages(reviewer.review()));
  });

  it('answers first without listing the far folders of a large workspace', () => {
    const { root, files, reviewer } = open(engine.LIMITS.MAX_NEIGHBOURS * 5);
    const [listed, list] = [new Set(), files.list.bind(files)];
    files.list = (folder) => listed.add(folder) && list(folder);
    assert.equal(reviewer.around([`${root}/${AGENT_FILE}`]).review().apps.length, 1);
    const services = [...listed].filter((folder) => /\/service_\d+$/.test(folder));
    assert.ok(services.length > 0 && services.length <= 6, services.join());
  });

  it('after an edit parses one function, analyses one app, and keeps the findings of the others', () => {
    const { root, parsed, files, reviewer } = open(200);
    const [before, units] = [reviewer.review(), reviewer.workspace.units()];
    const file = `${root}/${LARGE_TOOL_FILE}`;
    parsed.length = 0;
    files.setUnsaved(file, files.read(file).text.replace(UNTRUSTED_READ, '{}'));
    const after = reviewer.review();

    assert.deepEqual(
      parsed.map((text) => text.trim()),
      ['def industry_digest(topic: str) -> dict:\n    return {}'],
    );
    assert.equal(reviewer.workspace.analyses, 4 + 1);
    assert.equal(reviewer.workspace.units(), units);
    const breaksRule = ({ rule, at }) => rule.id === 'rule-of-two' && at.path === `${root}/${AGENT_FILE}`;
    assert.deepEqual([before.findings.some(breaksRule), after.findings.some(breaksRule)], [true, false]);
    const others = after.findings.filter(({ at }) => !at.path.includes('desk_0'));
    assert.ok(others.length > 0 && others.every((finding) => before.findings.includes(finding)));
  });

  it('analyses nothing after an edit to a file that no agent reaches', () => {
    const { root, files, reviewer } = open(100);
    reviewer.review();
    files.setUnsaved(`${root}/services/service_1/library_1/module_3.py`, 'import os\n');
    reviewer.review();
    assert.equal(reviewer.workspace.analyses, 2);
  });

  it('analyses an app again once a file that it does not import begins to take uploads', () => {
    const { root, files, reviewer } = open(100);
    reviewer.review();
    const page = 'import streamlit as st\npdf = st.file_uploader("Report")\n';
    files.setUnsaved(`${root}/services/service_1/library_1/module_3.py`, page);
    reviewer.review();
    assert.equal(reviewer.workspace.analyses, 2 + 2);
  });

  it("gives what a fresh review does after each edit to a tool's own web service", () => {
    const service = (route, body) => `import os, sqlite3
from fastapi import FastAPI
from helpers import tidy
app = FastAPI()
@app.post("${route}")
def rank():
    ${body}
    return sqlite3.connect("shop.db").execute("SELECT sku FROM stock").fetchall()
`;
    const root = makeFolder({
      'agent.py': `import requests
from google.adk.agents import Agent
def rank(): return requests.post("http://localhost:8000/rank", json={}).json()
root_agent = Agent(name="shop", tools=[rank])
`,
      'backend/main.py': '',
      'backend/helpers.py': 'def tidy(): pass\n',
      'README.md': '',
    });
    const [files, options] = [new engine.Files(parse), { roots: [root], include: [root] }];
    const reviewer = new engine.Reviewer(files, options);
    const effectsBy = (each) => each.review().apps[0].tools[0].effects.map(({ does, legs }) => [does, legs]);
    let before = effectsBy(reviewer);
    for (const [name, text] of [
      ['backend/main.py', service('/rank', 'pass')],
      ['backend/main.py', service('/other', 'tidy()')],
      ['backend/main.py', service('/rank', 'tidy()')],
      ['backend/helpers.py', 'import os\ndef tidy(): os.remove("/var/app/stock.db")\n'],
      ['backend/main.py', service('/rank', 'pass')],
      ['README.md', 'uvicorn main:app --port 9000\n'],
    ]) {
      fs.writeFileSync(`${root}/${name}`, text);
      files.changedOnDisk(`${root}/${name}`);
      const now = effectsBy(reviewer);
      assert.deepEqual(now, effectsBy(new engine.Reviewer(new engine.Files(parse), options)), text);
      assert.notDeepEqual(now, before, text);
      before = now;
    }
  });

  it('tries a fix once for two agents that need the same edit', () => {
    const root = makeFolder({
      'agent.py': `import os
from google.adk.agents import Agent
def wipe(): os.remove("/var/app/orders.db")
def make(name): return Agent(name=name, tools=[wipe])
first, second = make("first"), make("second")
`,
    });
    const reviewer = new engine.Reviewer(new engine.Files(parse), { roots: [root], include: [root] });
    const [tried, after] = [[], reviewer.after.bind(reviewer)];
    reviewer.after = (plan, options) => tried.push(JSON.stringify(plan.edits)) && after(plan, options);
    const results = reviewer.review();
    const offered = reviewer
      .scorecards(results)
      .map((card) => reviewer.improvements(card, results).some(({ fix }) => fix?.id === 'require-confirmation'));
    assert.deepEqual(offered, [true, true]);
    assert.equal(tried.filter((edits) => edits.includes('require_confirmation=True')).length, 1);
  });

  it('gives the same tree by parsing the changed part as by parsing it all', () => {
    const root = makeFolder();
    const file = `${root}/edited.py`;
    const original = `${fs.readFileSync(path.join(REPOSITORY, 'examples/support-desk/support_desk/agent.py'), 'utf8')}
@decorate(1)  # merlon: legs[A] why
def one(a): return a

if one: x = 1; y = 2
# merlon: ignore[ssrf] why
class Two:
    def three(self):
        """Text.
def not_code():
"""
z = 1 + \\
2
`;
    const pieces = [
      '\n',
      '\n\n',
      '    ',
      '#',
      '"""',
      '(',
      ')',
      '\\',
      '@',
      ':',
      'x',
      'else: pass\n',
      'def f():\n',
      ';',
      '',
    ];
    const edit = fc.record({ at: fc.nat(700), length: fc.nat(12), text: fc.constantFrom(...pieces) });
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
        const files = new engine.Files(parse);
        let text = original;
        files.setUnsaved(file, text);
        for (const { at, length, text: inserted } of edits) {
          const start = Math.max(text.length - at, 0);
          text = text.slice(0, start) + inserted + text.slice(start + length);
          files.setUnsaved(file, text);
          assert.deepEqual(files.latest(file).module ?? files.latest(file).failure, parse(text));
        }
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});
