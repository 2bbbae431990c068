const TO_FILL_IN =
  /your|example|sample|dummy|fake|mock|placeholder|change|replace|insert|enter|here|todo|redacted|unset|not.?(set|needed)|x{4}|\*{3}|\.{3}|[<>{}\s]|^\$/i;

/** Whether a text stands where a credential goes, and asks the reader or a shell to fill one in. */
export function isPlaceholder(text: string): boolean {
  return TO_FILL_IN.test(text);
}
