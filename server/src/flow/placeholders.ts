const TO_FILL_IN =
  /your|example|sample|dummy|fake|mock|placeholder|change|replace|insert|redacted|unset|not.?(set|needed)|x{4}|\*{3}|\.{3}|[<>{}\s]|^\$/i;
/** These are short enough to turn up inside another word, as in "atmospheres". */
const SHORT_WORD = /(?<![a-z])(enter|here|todo)|(enter|here|todo)(?![a-z])|Enter|Here|Todo|ENTER|HERE|TODO/;

/** Whether a text stands where a credential goes, and asks the reader or a shell to fill one in. */
export function isPlaceholder(text: string): boolean {
  return TO_FILL_IN.test(text) || SHORT_WORD.test(text);
}

const TO_BE_REPLACED =
  /(?<![a-z])((change|replace)[ _-]?(me|this|it|(in|for|before|on)[ _-]?(prod|deploy)[a-z]*)|(not[ _-]for|do[ _-]?not[ _-]use[ _-]in)[ _-]prod[a-z]*)(?![a-z])/i;

/** Whether a value, or the comment beside it, says outright that it is not the one to deploy. */
export function asksToBeReplaced(text: string): boolean {
  return TO_BE_REPLACED.test(text);
}
