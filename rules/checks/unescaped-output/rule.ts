import { defineRule } from '../../api';

export default defineRule({
  id: 'unescaped-output',
  criterion: 'C5',
  severity: 'medium',
  *checkHazard({ kind, at, subject, message, confidence, related = [], stateKeys, stripsScripts, isUnsaved }, app) {
    if (kind !== 'html-output') return;
    const writes = app ? [...app.agents, ...app.tools].flatMap(({ stateWrites }) => stateWrites) : [];
    if (stateKeys && !writes.some(({ key, holds }) => holds.chosen && stateKeys.includes(key))) return;
    const save = app?.tools
      .flatMap(({ effects }) => effects)
      .find(({ writes = '', savesChosenText }) => isUnsaved && savesChosenText && /\.html?(,|$)/.test(writes));
    if (isUnsaved && !save) return;
    yield {
      message: `What the agent ${subject === 'mail' || subject === 'template' ? 'writes' : 'says'} ${message} here, so injected text can add ${subject === 'mail' || stripsScripts ? 'links' : 'scripts'} or leak data through images. Escape or sanitise it.`,
      at,
      subject,
      confidence,
      related: save ? [...related, { at: save.at, message: 'The model can save the page here' }] : related,
    };
  },
});
