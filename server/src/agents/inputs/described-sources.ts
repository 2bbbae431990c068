// A tool that wraps a call to an unknown MCP server often says in its docstring whose data it reads.
import type { Effect } from '../../../../rules/facts';
import { actOf } from '../../flow/vocabulary';

const PRIVATE_SERVICE =
  /\b(Google (Sheets?|Drive|Docs|Calendar)|Gmail|Outlook|OneDrive|SharePoint|Notion|Airtable|Salesforce|HubSpot)\b/;
const MAY_BE_PUBLIC = /\b(public|published|documentation)\b/i;

export function withDescribedSource(effects: Effect[], name: string, description = ''): Effect[] {
  const [summary = ''] = description.trim().split('\n');
  const [service] = PRIVATE_SERVICE.exec(summary) ?? [];
  if (!service || actOf(name) !== 'reads' || MAY_BE_PUBLIC.test(description)) return effects;
  const call = effects.find(({ system, unknownLegs }) => system === 'an MCP server' && unknownLegs.includes('B'));
  if (!call) return effects;
  const does = `reads from ${service} through an MCP server, going by its docstring`;
  return [...effects, { ...call, does, legs: ['B'], unknownLegs: [], flows: [], confidence: 'medium' }];
}
