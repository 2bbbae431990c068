// Each costly input here would take 2^30 steps. What is asserted is how much of it was read, never how long that took.
import assert from 'node:assert/strict';
import path from 'node:path';
import { repeated } from './support/hostile.mjs';
import { engine, makeFolder, REPOSITORY } from './support/workspace.mjs';

const { MAX_START_UP_STEPS, MAX_STEPS_PER_RUN, MAX_TEXT_READ_WHOLE, MAX_TOOL_STEPS, STEPS_KEPT_FOR_SHORT_RUNS } =
  engine.LIMITS;
const IMPORT = 'from google.adk.agents import Agent\n';
// It leaves something behind, so no call to it can be skipped.
const COSTLY = `def f0(x):\n    global last_seen\n    last_seen = 1\n${repeated(30, (n) => `def f${n + 1}(x): f${n}(x); f${n}(x)\n`)}`;
const HARMLESS = 'def add(a: int): return a + 1\nroot_agent = Agent(name="sums", tools=[add])\n';
const fullRunsIn = (total) => Math.floor((total - STEPS_KEPT_FOR_SHORT_RUNS) / MAX_STEPS_PER_RUN);

let parse;
before(async () => (parse = await engine.loadPythonParser((name) => path.join(REPOSITORY, 'dist', name))));

function read(sources) {
  const root = makeFolder(sources);
  const parsed = [];
  const files = new engine.Files((text) => parsed.push(text) && parse(text));
  const { apps, coverage } = new engine.Reviewer(files, { roots: [root], include: [root] }).review();
  const notes = coverage.unresolved.map(({ message }) => message);
  return {
    apps,
    parsed,
    notReviewed: coverage.notReviewed,
    count: (pattern) => notes.filter((note) => pattern.test(note)).length,
  };
}

describe("a unit's budget", () => {
  it('is shared by its tools, and keeps steps for the cheap ones', () => {
    const tools = repeated(20, (n) => `def costly${n}(x: str): f30(x)\n`);
    const listed = repeated(20, (n) => `costly${n}, `);
    const { apps, count } = read({
      'app/agent.py': `${IMPORT}import os\n${COSTLY}${tools}def last(x: str): os.system(x)\nroot_agent = Agent(name="a", tools=[${listed}last])`,
    });
    assert.equal(count(/^Tool .* it takes more than/), fullRunsIn(MAX_TOOL_STEPS));
    assert.equal(count(/^Tool .* would take more than 600,000 steps in all/), 20 - fullRunsIn(MAX_TOOL_STEPS));
    const last = apps[0].tools.find(({ name }) => name === 'last');
    assert.deepEqual(last.unresolved, []);
    assert.ok(last.legs.includes('C'));
  });

  it('for start-up ends the reading of files, withholds `holds`, and costs tools and other units nothing', () => {
    const script = (n) => [`app/script${n}.py`, `from agent import f30\nf30(${n})\nf30(1)\n`];
    const { apps, parsed, count } = read({
      'app/agent.py': IMPORT + HARMLESS + COSTLY,
      ...Object.fromEntries(Array.from({ length: 60 }, (_, n) => script(n))),
      'other/agent.py': IMPORT + HARMLESS,
    });
    assert.equal(count(/it takes more than/), fullRunsIn(MAX_START_UP_STEPS));
    assert.ok(count(/This file was not read: the start-up .* 450,000 steps in all/) > 30);
    assert.ok(parsed.length < 30);
    assert.deepEqual(
      apps.map(({ ruleOfTwo, tools }) => [ruleOfTwo.verdict, tools[0].unresolved.length]),
      [
        ['unknown', 0],
        ['holds', 0],
      ],
    );
  });

  const MAKES = 'Agent(name="late")';
  for (const [how, code] of Object.entries({
    'in all': `${'f30(1)\n'.repeat(3)}root_agent = ${MAKES}\n`,
    'in one statement': `def main():\n    f30(1)\n    ${MAKES}\nmain()\n`,
    'in a function that nothing calls': `def main():\n    f30(1)\n    ${MAKES}\n`,
  }))
    it(`that runs out ${how} before the agent is made leaves the app marked as not reviewed`, () => {
      const { apps, notReviewed } = read({ 'agent.py': IMPORT + COSTLY + code });
      assert.deepEqual(apps, []);
      assert.deepEqual(
        notReviewed.map(({ framework, inPart }) => [framework, inPart]),
        [['Google ADK', true]],
      );
    });

  it('withholds `holds` when one statement is given up on, since it may add a tool', () => {
    const { apps } = read({ 'agent.py': `${IMPORT}${COSTLY}f30(1)\n${HARMLESS}` });
    assert.equal(apps[0].ruleOfTwo.verdict, 'unknown');
  });

  it('is not spent on the copies of an item in a list that was filtered and joined', () => {
    const sift = '    kept = [m for m in kept if m.a] + [m for m in kept if m.b]\n';
    const tool = `def sift(x: str):\n    kept = [Note(x)]\n${sift.repeat(7)}    for m in kept: f8(m)\n`;
    const note = 'class Note:\n    def __init__(self, x): self.a = self.b = x\n';
    const { count } = read({
      'agent.py': `${IMPORT}${COSTLY}${note}${tool}root_agent = Agent(name="a", tools=[sift])`,
    });
    assert.equal(count(/./), 0);
  });

  it('reaches the code after costly loops in loops, with every item of theirs', () => {
    const rows = `[${repeated(40, (n) => `"row ${n}", `)}x]`;
    const loops = `    for a in ${rows}:\n        for b in ${rows}:\n            f6(b)\n        last = a\n`;
    const { apps, count } = read({
      'agent.py': `${IMPORT}import os\n${COSTLY}def sweep(x: str):\n${loops}    os.system(last)\nroot_agent = Agent(name="a", tools=[sweep])`,
    });
    assert.equal(count(/steps/), 0);
    assert.ok(apps[0].tools[0].effects.some(({ execution }) => execution));
  });

  it('is not spent on a costly helper that start-up calls again and again, unless it builds an agent', () => {
    const calls = (name) => repeated(40, (n) => `    ${name}("q${n}")\n`);
    const ask = `def ask(text):\n${'    text = text.strip() + "a" if text else "b"\n'.repeat(300)}    return {"rows": text}\n`;
    const make = `def make(name):\n    ask(name)\n    Agent(name=name)\n`;
    const { apps, count } = read({
      'agent.py': `${IMPORT}${ask}${make}def main():\n${calls('ask')}${calls('make')}main()\n`,
    });
    assert.equal(count(/steps/), 0);
    assert.equal(apps.length, 40);
  });

  it('is not spent on round after round of a chat loop that builds its agent again', () => {
    const turn = '        f12(1)\n        history = Runner.run_sync(Agent(name="a"), history).to_input_list()\n';
    const { count } = read({
      'agent.py': `from agents import Agent, Runner\n${COSTLY}def main():\n    history = []\n    while input():\n${turn}main()\n`,
    });
    assert.equal(count(/steps/), 0);
  });

  it('is spent once on the calls that a walk over a tree makes to itself', () => {
    const tool = `def walk(x: dict):\n    f11(x)\n${'    walk(x)\n'.repeat(30)}`;
    const { count } = read({ 'agent.py': `${IMPORT}${COSTLY}${tool}root_agent = Agent(name="a", tools=[walk])` });
    assert.equal(count(/./), 0);
  });

  const readTool = (code) => {
    const { apps, count } = read({
      'agent.py': `${IMPORT}import os\n${COSTLY}${code}root_agent = Agent(name="a", tools=[act])`,
    });
    assert.equal(count(/steps/), 0);
    return apps[0].tools[0];
  };
  const runsChosenText = ({ effects }) => effects.some(({ execution, steered }) => execution && steered);

  it('is spent once on those calls when they count the depth down', () => {
    const calls = '    walk(x, depth - 1)\n'.repeat(30);
    assert.ok(
      runsChosenText(
        readTool(`def walk(x, depth):\n    f11(x)\n    os.system(x)\n${calls}def act(x: str): walk(x, 5)\n`),
      ),
    );
  });

  const CLIENT = `class Client:
    def __init__(self, command="true"):
        self.command = command
        self.seen = {}
    def use(self):
        self.seen["used"] = True
        f7(1)
        os.system(self.command)
`;
  for (const [where, getter] of Object.entries({
    global: 'held = None\ndef get(c):\n    global held\n    if held is None: held = Client(c)\n    return held\n',
    field:
      'class App:\n    def __init__(self): self.held = None\n    def get(self, c):\n        if self.held is None: self.held = Client(c)\n        return self.held\nget = App().get\n',
  }))
    it(`is not spent on copies of an object that a ${where} gets on first use, though one that differs is kept`, () => {
      const uses = `${CLIENT}${getter}def act(x: str):\n${'    get("true").use()\n'.repeat(30)}`;
      assert.ok(!runsChosenText(readTool(uses)));
      assert.ok(runsChosenText(readTool(`${uses}    get(x).use()\n`)));
    });

  it('is not spent on laps of a cycle that leave nothing new behind', () => {
    const watch = 'def watch():\n    f10(1)\n    if os.getenv("DOWN"): connect()\n';
    const connect = `def connect():\n    os.system("true")\n${'    watch()\n'.repeat(30)}    return 1\n`;
    assert.ok(
      readTool(`${watch}${connect}def act(x: str): connect()\n`).effects.some(({ kind }) => kind === 'process'),
    );
  });

  it('goes to another lap of a cycle once something that it reads has changed', () => {
    const watch = 'job = {"run": "true"}\ndef watch(x):\n    os.system(job["run"])\n';
    const again = '    if os.getenv("DOWN"): watch(x)\n';
    const fill = '    job["run"] = x\n';
    assert.ok(runsChosenText(readTool(`${watch}${fill}${again}def act(x: str): watch(x)\n`)));
    assert.ok(runsChosenText(readTool(`${watch}${again}def act(x: str):\n    watch(x)\n${fill}    watch(x)\n`)));
  });

  it('counts the walks over a large value, not only the expressions', () => {
    const table = `TABLE = {${repeated(3000, (n) => `${n}: [${n}], `)}}\n`;
    const tool = (value) =>
      `def row():\n${`    json.dumps(${value})\n`.repeat(40)}def show(x: str):\n${'    row()\n'.repeat(40)}`;
    const cutOff = (value) =>
      read({
        'agent.py': `${IMPORT}import json\n${table}${tool(value)}root_agent = Agent(name="a", tools=[show])`,
      }).count(/it takes more than/);
    assert.deepEqual([cutOff('x'), cutOff('TABLE')], [0, 1]);
  });

  it('goes first to the files nearest to the framework when there is too much text', () => {
    const filler = `#${'-'.repeat(MAX_TEXT_READ_WHOLE * 0.6)}\n`;
    const { apps, parsed, count } = read({
      'a_far.py': `import b_near\nFAR = 1\n${filler}`,
      'b_near.py': `import main\nNEAR = 1\n${filler}`,
      'main.py': `${IMPORT}from sums import add\nfrom unused import other\nroot_agent = Agent(name="a", tools=[add])`,
      'sums.py': 'def add(a: int): return a + 1\n',
      'unused.py': 'UNUSED = other = 1\n',
    });
    const wasParsed = (word) => parsed.some((text) => text.includes(word));
    assert.deepEqual(['NEAR', 'FAR', 'UNUSED'].map(wasParsed), [true, false, false]);
    assert.deepEqual(apps[0].tools[0].unresolved, []);
    assert.equal(apps[0].ruleOfTwo.verdict, 'unknown');
    assert.equal(count(/only the ones nearest to the framework/), 1);
  });

  it('goes to the function that makes the agent before its callers and scripts when there is too much text', () => {
    const handlers = repeated(5, (n) => `def handle${n}():\n    f30(1)\n    make()\n`);
    const make = `def make():\n    for a in [${'1, '.repeat(60)}]:\n        for b in [${'1, '.repeat(60)}]: a + b\n    return Agent(name="made")\n`;
    const { apps } = read({
      'main.py': `${IMPORT}${COSTLY}${handlers}${make}${'if __name__ == "__main__": f30(1)\n'.repeat(3)}`,
      'large.py': `import main\n#${'-'.repeat(MAX_TEXT_READ_WHOLE)}\n`,
    });
    assert.deepEqual(
      apps.map(({ entry }) => entry.name),
      ['made'],
    );
  });

  it('is not spent on a function that no import links to a framework', () => {
    const { apps, count } = read({
      'agent.py': `${IMPORT}import jobs\n${HARMLESS}`,
      'jobs.py': `${COSTLY}def start(job):\n    job.run_async()\n    f30(job)\n`,
    });
    assert.equal(count(/./), 0);
    assert.equal(apps[0].ruleOfTwo.verdict, 'holds');
  });
});
