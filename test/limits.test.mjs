// Sizes are such that a quadratic or exponential step would run for minutes, and so end in the runner's timeout.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failure } from './support/command-line.mjs';
import { agentAfter, ALIAS_BOMB, beside, repeated, yamlAgent } from './support/hostile.mjs';
import { ONE_FILE } from './support/small-app.mjs';
import { engine, makeFolder, REPOSITORY } from './support/workspace.mjs';

const { LIMITS } = engine;
const REVIEWED = { skipped: [], notes: '', isReviewed: true };
const inTool = (body) => `import json, os\ndef odd(x: str):\n${body}\nother = Agent(name="other", tools=[odd])`;
// They leave something behind, so none can be skipped.
const doublingCalls = `def f0(x):\n    global last_seen\n    last_seen = 1\n${repeated(30, (n) => `def f${n + 1}(x): f${n}(x); f${n}(x)\n`)}`;

describe('limits', () => {
  it('are those that the manual states', () => {
    const page = fs.readFileSync(`${REPOSITORY}/docs/limits.md`, 'utf8');
    const rows = [...page.matchAll(/^\|[^|]+\| ([\d,]+) \| `(\w+)` \|/gm)];
    assert.deepEqual(Object.fromEntries(rows.map(([, value, name]) => [name, Number(value.replaceAll(',', ''))])), {
      ...LIMITS,
    });
  });

  const padding = LIMITS.MAX_FILE_BYTES - agentAfter('')['odd/agent.py'].length;
  const ownCommas = ONE_FILE.split(',').length - 1;
  for (const [what, limit, code, reason] of [
    ['size', padding, (n) => '#'.repeat(n), 'it is larger than 2 MB'],
    ['brackets', LIMITS.MAX_BRACKET_NESTING, (n) => '['.repeat(n) + ']'.repeat(n), 'brackets nest more than 100 deep'],
    ['items', LIMITS.MAX_COMMAS - ownCommas, (n) => `[${'1,'.repeat(n)}]`, 'it lists more than 50,000 items'],
    ['operators', LIMITS.MAX_CODE_NESTING - 1, (n) => `1${'+1'.repeat(n)}`, 'code nests more than 500 deep'],
    [
      'elif',
      LIMITS.MAX_CODE_NESTING - 1,
      (n) => `if a: pass\n${'elif b: pass\n'.repeat(n)}`,
      'code nests more than 500 deep',
    ],
  ]) {
    it(`on ${what} let a file through at the limit, and skip it one past`, async () => {
      const { notes, ...outcome } = await beside(agentAfter(code(limit)));
      assert.deepEqual({ ...outcome, notes: '' }, REVIEWED);
      // The largest file is past the limit on a unit's text, which is a note and no skip.
      assert.match(notes, what === 'size' ? /^This file and those linked to it hold more than/ : /^$/);
      assert.deepEqual((await beside(agentAfter(code(limit + 1)))).skipped, [`odd/agent.py: ${reason}`]);
    });
  }

  it('on steps cost only the statement or the tool that is past them', async () => {
    const { notes, isReviewed } = await beside(agentAfter(`${doublingCalls}f30(1)\n${inTool('    f30(x)')}`));
    assert.match(notes, /This statement was not read: it takes more than 150,000 steps/);
    assert.match(notes, /Tool 'odd'.* more than 150,000 steps/);
    assert.ok(isReviewed);
  });

  it('on steps cost the rest of a file that is past them again and again', async () => {
    const { notes } = await beside(agentAfter(doublingCalls + 'f30(1)\n'.repeat(5000)));
    assert.equal(notes.match(/This statement was not read/g).length, LIMITS.MAX_STATEMENTS_GIVEN_UP);
    assert.match(notes, /The rest of this file was not read/);
  });

  it('on a glob name its key and line', () => {
    const root = makeFolder({ 'agent.py': '', 'merlon.toml': `\nexclude = ["${'a'.repeat(70_000)}"]` });
    assert.match(failure(root, 'check'), /merlon.toml:2: The value of 'exclude' is wrong/);
  });

  it('on size name an agent config that is past them', async () => {
    const { skipped } = await beside(yamlAgent('#'.repeat(LIMITS.MAX_FILE_BYTES)));
    assert.deepEqual(skipped, ['odd/root_agent.yaml: it is larger than 2 MB']);
  });
});

describe('hostile code', () => {
  for (const [what, code] of Object.entries({
    'a long run of comments': `x = 1\n${'# note\n'.repeat(100_000)}`,
    'a long run of comments with lone CRs': `x = 1\n${'# note\r'.repeat(100_000)}`,
    'a long run of continued lines': `x = 1 ${'\\\n'.repeat(200_000)} + 1`,
    'a huge word in a string': `x = "${'a'.repeat(1_000_000)}"`,
    'a huge gap in a string': `x = "${' '.repeat(1_000_000)}"`,
    'comparisons inside comparisons': `x = ${'(1 < '.repeat(60)}y${' < 2)'.repeat(60)}`,
    'a list that doubles on each line': `a = [1]\n${'a = a + a\na = [*a, *a]\na.extend(a)\na += a\n'.repeat(50)}`,
    'a string that doubles on each line': `a = "ab"\n${'a = a + a\n'.repeat(60)}b = "ab"\n${'b = f"{b}{b}"\n'.repeat(60)}`,
    'a string that squares on each line': `a = "aa"\n${'a = a.replace("a", a)\n'.repeat(10)}`,
    'huge products and ranges': 'a = "a" * 10_000_000_000\nb = [1] * 10_000_000_000\nc = list(range(10_000_000_000))',
    'a list and a dict that double in depth': inTool(
      `    a = [x]\n${'    a = [a, {"k": a}]\n'.repeat(100)}    return json.dumps(a)`,
    ),
    'a checked string that grows under many conditions': inTool(
      `    a = x\n    if x in ("a", "b"):\n${repeated(35, (n) => `        if os.getenv("K${n}"): a += "${n}"\n`)}    return a`,
    ),
    'a list that holds itself': inTool('    a = [x]\n    a.append(a)\n    return str(a)'),
    'callbacks that double in depth': `a = []\n${'a = [a, a]\n'.repeat(100)}other = Agent(name="other", tools=a, before_tool_callback=a)`,
    'agents that double in depth': `a = Agent(name="a")\n${repeated(60, (n) => `a = Agent(name="a${n}", sub_agents=[a, a])\n`)}`,
    'classes that double in depth': `class A0: pass\nclass B0: pass\n${repeated(40, (n) => `class A${n + 1}(A${n}, B${n}): pass\nclass B${n + 1}(A${n}, B${n}): pass\n`)}A40().x`,
    'a loop without end':
      'n = 0\ndef spin():\n    global n\n    while n >= 0:\n        n += 1\nif input():\n    spin()',
  })) {
    it(`is reviewed with ${what}`, async () => assert.deepEqual(await beside(agentAfter(code)), REVIEWED));
  }

  it("is reviewed with a page's script whose chains of fields are deeper than the stack", async () => {
    const script = `${repeated(39, (n) => `let v${n + 1} = v${n}${'.a'.repeat(290)};\n`)}el.innerHTML = v39;`;
    assert.deepEqual(await beside({ 'odd/app.js': script, ...agentAfter('') }), REVIEWED);
  });

  it('is reviewed with import cycles', async () => {
    const cycle = { 'odd/a.py': 'from b import *\nimport agent', 'odd/b.py': 'from a import *\nfrom b import x' };
    assert.deepEqual(
      await beside({ ...cycle, ...agentAfter('from a import *\nfrom b import x\nmissing(x)') }),
      REVIEWED,
    );
  });

  it('is reviewed with a chain of imports deeper than the stack, and says so', async () => {
    const chain = Array.from({ length: 1500 }, (_, n) => [`odd/m${n}.py`, `import m${n + 1}`]);
    const { notes, isReviewed } = await beside({ ...Object.fromEntries(chain), ...agentAfter('import m0') });
    assert.match(notes, /nests too deeply/);
    assert.ok(isReviewed);
  });

  for (const [what, rest, note] of [
    ['an alias bomb', `${ALIAS_BOMB}tools: *a30`, /expands too far/],
    ['an alias inside itself', 'tools: &a [*a]\nedges: &b [*b]', /expands too far/],
    ['arguments inside themselves', 'tools: [{name: McpToolset, args: &a {server_params: *a}}]', /McpToolset/],
    ['itself as a sub-agent', 'sub_agents: [{config_path: root_agent.yaml}]', /includes itself/],
    ['deep brackets', `tools: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /not valid YAML/],
    ['very many aliases', `a: &a 1\nb: [${'*a,'.repeat(30_000)}]`, /^$/],
    ['a huge word', `description: ${'a-'.repeat(200_000)}`, /^$/],
  ]) {
    it(`is survived in a YAML agent with ${what}`, async () =>
      assert.match((await beside(yamlAgent(rest))).notes, note));
  }

  for (const [name, text, parse] of [
    ['bomb.yaml', ALIAS_BOMB, 'yaml.safe_load'],
    ['loop.yaml', 'a: &a [*a]', 'yaml.safe_load'],
    ['deep.json', '['.repeat(30_000) + ']'.repeat(30_000), 'json.load'],
    ['deep.toml', `a = ${'['.repeat(30_000)}`, 'tomllib.load'],
  ]) {
    it(`is reviewed when it loads ${name}`, async () => {
      const code = `import json, tomllib, yaml\nsettings = ${parse}(open("${name}"))`;
      assert.deepEqual(await beside({ [`odd/${name}`]: text, ...agentAfter(code) }), REVIEWED);
    });
  }

  it("is reviewed with an alias bomb for a toolbox's config, whose tools stay unknown", async () => {
    const code = `from toolbox_core import ToolboxSyncClient
other = Agent(name="other", tools=ToolboxSyncClient("http://localhost").load_toolset())`;
    assert.ok((await beside({ 'odd/tools.yaml': ALIAS_BOMB, ...agentAfter(code) })).isReviewed);
  });

  for (const [what, files] of Object.entries({
    requirements: { 'requirements.txt': `google-adk${' '.repeat(500_000)}x\ngoogle-adk==1${' '.repeat(500_000)}x` },
    settings: {
      Dockerfile: `${'-'.repeat(500_000)}\nENV A=${' '.repeat(500_000)}\nCMD uvicorn --host 0.0.0.0 ${'a'.repeat(500_000)}`,
    },
    'an instruction': agentAfter(`other = Agent(name="o", instruction="${'{'.repeat(99_000)}")\n`.repeat(10)),
    "a page's script": {
      'odd/app.js': `function show(text, a${' '.repeat(250_000)}b) { if (a) { el.innerHTML = text; } }`,
    },
    'code that speaks of uploads': agentAfter(
      `x = "${'request.files gr.File('.repeat(50_000)}"\n${inTool('    return open("a/" + x).read()')}`,
    ),
    "a setting's name": agentAfter(`import os\nx = os.getenv("${'1'.repeat(500_000)}a")`),
    '.gitignore': { '.gitignore': '[\n\\\n[z-a]\n(\n' },
  })) {
    it(`is reviewed with text made to backtrack or break a pattern in ${what}`, async () =>
      assert.deepEqual(await beside({ ...agentAfter(''), ...files }), REVIEWED));
  }
});
