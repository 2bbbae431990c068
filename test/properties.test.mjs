import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { json } from './support/command-line.mjs';
import { startServer, stopServers, uriOf } from './support/language-client.mjs';
import { agentWith, SNIPPETS } from './support/modern-python.mjs';
import { anyIndex, anyMutation, assertSurvives, CONFIG, damaged, mutate, WORKSPACES } from './support/mutations.mjs';
import { AGENT, TOOLS } from './support/small-app.mjs';
import { makeFolder, openFolder, review } from './support/workspace.mjs';

const seeded = (numRuns) => ({ seed: 20_260_101, numRuns, endOnFailure: true });

/** Fingerprints start at the project's top, which is found on the disk alone. */
const CHECKOUT = { '.git/HEAD': '' };
const SETTINGS = {
  'merlon.toml': CONFIG,
  'requirements.txt': 'google-adk==1.10.0\n',
  '.gitignore': 'tools.py\n',
  '__init__.py': '',
};
const anyWorkspace = anyIndex.map((index) => {
  const several = WORKSPACES.filter((files) => Object.keys(files).length > 1);
  return several[index % several.length];
});
const anyStep = fc.record({
  action: fc.constantFrom('type', 'type', 'undo', 'save', 'close', 'write', 'delete', 'deleteFolder'),
  file: anyIndex,
  mutation: anyMutation,
});

/** Plays a user and another program on a folder, and keeps its own account of what the texts should be. */
class Desk {
  unsaved = {};

  constructor(opened, files) {
    Object.assign(this, { opened, saved: { ...files }, originals: { ...SETTINGS, ...files } });
  }

  get texts() {
    return { ...this.saved, ...this.unsaved };
  }

  play({ action, file, mutation }) {
    const names = Object.keys(this.originals);
    this[action](names[file % names.length], mutation);
  }

  type(name, mutation) {
    this.show(name, mutate(this.texts[name] ?? this.originals[name], mutation));
  }

  undo(name) {
    this.show(name, this.originals[name]);
  }

  show(name, text) {
    this.unsaved[name] = text;
    this.opened.files.setUnsaved(this.pathOf(name), text);
  }

  save(name) {
    this.store(name, this.texts[name] ?? '');
  }

  write(name) {
    this.store(name, this.originals[name]);
  }

  store(name, text) {
    this.saved[name] = text;
    fs.mkdirSync(path.dirname(this.pathOf(name)), { recursive: true });
    fs.writeFileSync(this.pathOf(name), text);
    this.opened.files.changedOnDisk(this.pathOf(name));
  }

  close(name) {
    if (!(name in this.unsaved)) return;
    delete this.unsaved[name];
    this.opened.files.dropUnsaved(this.pathOf(name));
  }

  delete(name) {
    for (const each of Object.keys(this.saved)) if (`${each}/`.startsWith(`${name}/`)) delete this.saved[each];
    fs.rmSync(this.pathOf(name), { force: true, recursive: true });
    this.opened.files.changedOnDisk(this.pathOf(name));
  }

  deleteFolder(name) {
    this.delete(name.split('/')[0]);
  }

  pathOf(name) {
    return `${this.opened.root}/${name}`;
  }

  /** The same texts in a new folder, with the folders that deletions have left empty. */
  copy() {
    const root = makeFolder({ ...CHECKOUT, ...this.texts });
    for (const name of fs.readdirSync(this.opened.root, { recursive: true }))
      if (fs.statSync(this.pathOf(name)).isDirectory()) fs.mkdirSync(`${root}/${name}`, { recursive: true });
    return root;
  }
}

describe('for any input', function () {
  this.timeout(300_000);
  afterEach(stopServers);

  it('edits, creations and deletions give the same result as a fresh analysis', async () => {
    let compared = 0;
    const property = fc.asyncProperty(anyWorkspace, fc.array(anyStep, { minLength: 8 }), async (files, steps) => {
      const opened = await openFolder(makeFolder({ ...CHECKOUT, ...files }));
      const desk = new Desk(opened, files);
      opened.report();
      for (const step of steps) {
        desk.play(step);
        const result = opened.report();
        // A half-typed file and a broken config keep their last good state on purpose.
        if (opened.files.stalePaths().length > 0 || opened.reviewer.workspace.configs.problems.size > 0) continue;
        assert.deepEqual(result, (await openFolder(desk.copy())).report());
        compared++;
      }
    });
    await fc.assert(property, seeded(12));
    assert.ok(compared > 60, `only ${compared} states were compared`);
  });

  for (const [what, file, text] of [
    ['edits sys.path', 'app/agent.py', `import sys\nsys.path.append("../lib")\n${AGENT.replace('.tools', 'tools')}`],
    ['defines what is imported from it under another name', 'app/helpers.py', TOOLS],
  ]) {
    it(`an import resolves as in a fresh analysis once a file ${what}`, async () => {
      const agent = AGENT.replace('.tools', file === 'app/agent.py' ? 'tools' : 'checkout.helpers');
      const files = { 'app/agent.py': agent, 'app/helpers.py': '', 'lib/tools.py': TOOLS };
      const opened = await openFolder(makeFolder(files));
      const before = opened.report();
      opened.files.setUnsaved(`${opened.root}/${file}`, text);
      const fresh = await review({ ...files, [file]: text });
      assert.deepEqual([before.coverage.unresolved.length, fresh.coverage.unresolved.length], [1, 0]);
      assert.deepEqual(opened.report(), fresh);
      opened.files.dropUnsaved(`${opened.root}/${file}`);
      assert.deepEqual(opened.report(), before);
    });
  }

  it('truncated and mutated code, directives and configs cause no failure', async () => {
    const configured = WORKSPACES.slice(0, 100).map((files) => ({ ...files, 'merlon.toml': CONFIG }));
    const property = fc.asyncProperty(damaged([...WORKSPACES, ...configured]), async (files) =>
      assertSurvives(await openFolder(makeFolder(files))),
    );
    await fc.assert(property, seeded(200));
  });

  it('a file cut off at any word causes no failure', async () => {
    const text = agentWith(Object.values(SNIPPETS));
    const opened = await openFolder(makeFolder({ 'agent.py': text }));
    const ends = [...text.matchAll(/\s+/g)].map(({ index }) => index);
    assert.equal((await review({ 'agent.py': text })).scorecards.length, 1);
    for (const end of ends) {
      fs.writeFileSync(`${opened.root}/agent.py`, text.slice(0, end));
      opened.files.changedOnDisk(`${opened.root}/agent.py`);
      assertSurvives(opened);
    }
  });

  it('the editor and the command line agree', async () => {
    const code = WORKSPACES.filter((files) => Object.keys(files).every((name) => !name.endsWith('.toml')));
    // One workspace of many projects, since starting a process costs more than a review.
    const projects = fc.sample(damaged(code), seeded(60));
    const root = makeFolder(
      Object.fromEntries(
        projects.flatMap((files, index) => Object.entries(files).map(([name, text]) => [`p${index}/${name}`, text])),
      ),
    );
    const client = await startServer([root]);
    await client.codeLenses(`${root}/p0/agent.py`);
    const { scorecards } = await client.connection.sendRequest('merlon/scorecard', { triesNoFixes: true });
    const shown = [...client.published.values()].flatMap(({ uri, diagnostics }) =>
      diagnostics.map(({ code: rule, message, range: { start, end } }) =>
        rule === 'not-reviewed'
          ? [uri, rule, start.line + 1].join(' ')
          : [uri, rule, message, start.line + 1, start.character + 1, end.line + 1, end.character + 1].join(' '),
      ),
    );
    const { findings, coverage } = json(root, 'check');
    const printed = [
      ...findings.map(({ rule, message, location: at }) =>
        [uriOf(`${root}/${at.path}`), rule, message, at.line, at.column, at.endLine, at.endColumn].join(' '),
      ),
      ...coverage.notReviewed.map(({ path, line }) => [uriOf(`${root}/${path}`), 'not-reviewed', line].join(' ')),
    ];
    assert.ok(printed.length > 20);
    assert.deepEqual(shown.sort(), printed.sort());
    const verdicts = (cards) => cards.map(({ name, total, ruleOfTwo }) => `${name} ${total} ${ruleOfTwo.verdict}`);
    // The command line tries every fix for every card, so it is asked about a few projects only.
    const withAgents = findings
      .filter(({ agents }) => agents.length > 0)
      .map(({ location }) => location.path.split('/')[0]);
    const scored = [...new Set(withAgents)]
      .slice(0, 3)
      .flatMap((project) => verdicts(json(root, 'scorecard', project).scorecards));
    assert.ok(scored.length > 0);
    for (const card of scored) assert.ok(verdicts(scorecards).includes(card), card);
  });
});
