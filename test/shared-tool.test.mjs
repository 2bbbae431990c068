import assert from 'node:assert/strict';
import fs from 'node:fs';
import { json, run } from './support/command-line.mjs';
import { stopServers } from './support/language-client.mjs';
import { RULE, serveApp } from './support/small-app.mjs';
import { makeFolder } from './support/workspace.mjs';

const TOOLS = `import os

def discard(name: str):
    os.remove("drafts.txt")
`;

const CLERK = `from google.adk.agents import Agent
from tools import discard

clerk = Agent(name="clerk", tools=[discard])
`;

const OFFICE = `from google.adk.agents import Agent
from clerk import clerk
from tools import discard

root_agent = Agent(name="office", tools=[discard], sub_agents=[clerk])
`;

const makeOffice = (files) => makeFolder({ 'tools.py': TOOLS, 'clerk.py': CLERK, 'agent.py': OFFICE, ...files });
const findingsIn = (root, ...args) => json(root, 'check', ...args).findings;
const placesIn = (root, ...args) => findingsIn(root, ...args).map(({ rule, location }) => `${rule} ${location.path}`);
const ignored = (text) => text.replace(/^\w+ = Agent/m, `# merlon: ignore[${RULE}] only drafts\n$&`);

describe('a tool on several lists', () => {
  afterEach(stopServers);

  it('has one finding, which names each agent and leads to each list', () => {
    const [finding, ...others] = findingsIn(makeOffice());
    assert.deepEqual([finding.location.path, finding.agents.length, others], ['agent.py', 2, []]);
    assert.match(finding.message, /It is on 2 lists, for 'office' and 'clerk'\.$/);
    assert.ok(finding.related.some(({ path, line }) => path === 'clerk.py' && line === 4));
  });

  it('has one for each app, and one in a file that is checked alone', () => {
    const apart = makeOffice({ 'agent.py': OFFICE.replace(', sub_agents=[clerk]', '') });
    assert.deepEqual(placesIn(apart), [`${RULE} agent.py`, `${RULE} clerk.py`]);
    assert.deepEqual(placesIn(makeOffice(), 'clerk.py'), [`${RULE} clerk.py`]);
  });

  it('is suppressed one list at a time', () => {
    assert.deepEqual(placesIn(makeOffice({ 'agent.py': ignored(OFFICE) })), [`${RULE} clerk.py`]);
    assert.deepEqual(placesIn(makeOffice({ 'agent.py': ignored(OFFICE), 'clerk.py': ignored(CLERK) })), []);
  });

  it('has a baseline entry for each list, so that a new list is news and a mended one is not', () => {
    const accepted = (files) => {
      const root = makeOffice(files);
      assert.equal(run(root, 'check', '--write-baseline', 'merlon-baseline.json').status, 0);
      return root;
    };
    const without = OFFICE.replace('tools=[discard], ', '');
    const [shrinking, growing] = [accepted(), accepted({ 'agent.py': without })];
    assert.deepEqual(placesIn(shrinking), []);
    fs.writeFileSync(`${shrinking}/agent.py`, without);
    fs.writeFileSync(`${growing}/agent.py`, OFFICE);
    assert.deepEqual([placesIn(shrinking), placesIn(growing)], [[], [`${RULE} agent.py`]]);
  });

  it('is fixed for the chosen agent alone', () => {
    const root = makeOffice();
    assert.equal(run(root, 'fix', '--fix', 'require-confirmation', '--agent', 'clerk').status, 0);
    assert.deepEqual([placesIn(root), fs.readFileSync(`${root}/agent.py`, 'utf8')], [[`${RULE} agent.py`], OFFICE]);
  });

  for (const [title, written] of [
    ['Require confirmation for this tool', /FunctionTool\(discard, require_confirmation=True\)/g],
    ['Suppress with a reason', /# merlon: ignore/g],
  ])
    it(`is cleared on every list by "${title}"`, async () => {
      const { client, agent } = await serveApp();
      await client.open(agent, TOOLS + CLERK.replace(/^from tools.*/m, '') + OFFICE.replace(/^from .*\n/gm, ''));
      const [{ range }] = await client.diagnostics(agent, RULE);
      const { edit } = (await client.codeActions(agent, range)).find((action) => action.title.startsWith(title));
      await client.apply(edit);
      assert.equal(client.textOf(agent).match(written).length, 2);
      assert.deepEqual(await client.diagnostics(agent, RULE), []);
    });
});

describe('one cause in several agents', () => {
  const ofRule = (rule, root) => findingsIn(root).filter((finding) => finding.rule === rule);

  it('is one finding where an unused agent below the app has the tool too', () => {
    const used = OFFICE.replace('from clerk import clerk', 'from desks.spare import clerk\nidle = Agent(name="idle")');
    const files = { 'tools.py': TOOLS, 'desks/spare.py': CLERK, 'agent.py': used.replace('[clerk]', '[idle]') };
    assert.deepEqual(placesIn(makeFolder(files)), [`${RULE} agent.py`]);
    assert.deepEqual(
      placesIn(makeFolder({ ...files, 'agent.py': ignored(files['agent.py'].replace('idle = ', '_ = idle = ')) })),
      [`${RULE} desks/spare.py`],
    );
  });

  it('is one finding for the instances of a step, each with its own directive', () => {
    const step = `import subprocess
from google.adk.agents import BaseAgent, SequentialAgent
from openai import OpenAI

class Run(BaseAgent):
    async def _run_async_impl(self, ctx):
        reply = OpenAI().responses.create(model="small", input=ctx.session.state["task"])
        yield subprocess.run(reply.output_text, shell=True)

quick = SequentialAgent(name="quick", sub_agents=[Run(name="run")])
slow = SequentialAgent(name="slow", sub_agents=[Run(name="run")])
`;
    const [both, ...others] = ofRule(RULE, makeFolder({ 'agent.py': step }));
    assert.deepEqual([/It is used in 2 places\.$/.test(both.message), others], [true, []]);
    const one = step.replace('quick =', `# merlon: ignore[${RULE}] a sandbox\n$&`);
    assert.deepEqual(
      ofRule(RULE, makeFolder({ 'agent.py': one })).map(({ location }) => location.line),
      [12],
    );
  });

  it('is one finding for readers that gain the same tools, each with its own directive', () => {
    const rule = 'delegation-widens-authority';
    const team = `from google.adk.agents import Agent
from google.adk.tools import google_search
from tools import discard

news = Agent(name="news", tools=[google_search])
sport = Agent(name="sport", tools=[google_search])
root_agent = Agent(name="office", tools=[discard], sub_agents=[news, sport])
`;
    const saidOf = (text) =>
      ofRule(rule, makeFolder({ 'tools.py': TOOLS, 'agent.py': text })).map(({ message }) => message);
    assert.match(saidOf(team).join('\n'), /^'news' .* It happens in 2 places\.$/);
    assert.match(
      saidOf(team.replace('news =', `# merlon: ignore[${rule}] one site\n$&`)).join('\n'),
      /^'sport' .*there\.$/,
    );
  });
});

describe('a key that is written in two files', () => {
  const KEY = 'TIDES_API_KEY = "k3y9z7q1"\n';
  const AGENT = `from google.adk.agents import Agent\nimport tides\n${KEY}root_agent = Agent(name="harbour")\n`;
  const makeHarbour = (files) => makeFolder({ 'agent.py': AGENT, 'tides.py': KEY, ...files });

  it('is suppressed one copy at a time, and each copy keeps its fingerprint', () => {
    const [both, ...others] = findingsIn(makeHarbour());
    const [alone] = findingsIn(makeHarbour({ 'tides.py': '' }));
    assert.deepEqual([both.fingerprint, others], [alone.fingerprint, []]);
    const first = AGENT.replace(KEY, `# merlon: ignore[hardcoded-secret] revoked\n${KEY}`);
    assert.deepEqual(placesIn(makeHarbour({ 'agent.py': first })), ['hardcoded-secret tides.py']);
  });

  it('is moved out of both files by one command', () => {
    const root = makeHarbour();
    assert.equal(run(root, 'fix', '--fix', 'move-secret-to-env').status, 0);
    for (const name of ['agent.py', 'tides.py'])
      assert.doesNotMatch(fs.readFileSync(`${root}/${name}`, 'utf8'), /k3y9/);
  });
});
